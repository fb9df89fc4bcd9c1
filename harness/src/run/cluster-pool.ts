import { kubernetes } from '../cluster/api/api.ts';
import {
  contextCluster,
  createCluster,
  temporaryName,
  warmCluster,
  type Cluster,
} from '../cluster/provision/cluster.ts';
import { suspectDocker } from '../cluster/provision/docker.ts';
import { fetchImages, loadImages, type Image } from '../cluster/provision/images.ts';
import { deleteKindCluster } from '../cluster/provision/kind.ts';
import { buildSampleImages } from './sample-images.ts';

interface Stocked {
  cluster: Cluster;
  /** It goes when the pool ends. */
  temporary: boolean;
}

/** The clusters that a command's scenarios share. Each is found or made when first needed, and ours go at the end. */
export class ClusterPool implements AsyncDisposable {
  /** The user's context, when the runs are on an existing cluster. */
  readonly context: string | undefined;
  readonly signal: AbortSignal;
  readonly #made = new Map<number, Promise<Cluster>>();
  readonly #stocked = new Map<string, Promise<Stocked>>();
  #found: Promise<Cluster | undefined> | undefined;
  #building: Promise<unknown> = Promise.resolve();

  constructor(context: string | undefined, signal: AbortSignal) {
    this.context = context;
    this.signal = signal;
  }

  /** The user's cluster, or the warm one if there is one. */
  existing(): Promise<Cluster | undefined> {
    return (this.#found ??= this.context ? contextCluster(this.context, this.signal) : warmCluster(this.signal));
  }

  /** A cluster with at least `nodes` nodes, which have the images `names`. Docker is asked once for each such need. */
  cluster(names: string[], nodes: number, report: (step: string) => void): Promise<Stocked> {
    const need = [nodes, ...names].join();
    const stocked = this.#stocked.get(need) ?? this.#stock(names, nodes, report);
    this.#stocked.set(need, stocked);
    return stocked;
  }

  async #stock(names: string[], nodes: number, report: (step: string) => void): Promise<Stocked> {
    const { signal } = this;
    const fetching = this.context ? undefined : this.#fetch(names);
    const [existing, fetched] = await Promise.all([this.existing(), fetching, kubernetes()]);
    // A user's own kind cluster cannot pull what was built here. It gets what it lacks, if Docker has it.
    const forUser = async (): Promise<Image[]> =>
      (await Promise.all(names.map((name) => this.#fetch([name]).catch(() => [])))).flat();
    const images = fetched ?? (existing?.nodes.length ? await forUser() : []);
    const temporary = !existing || (existing.own && existing.nodes.length < nodes);
    const cluster = temporary ? await this.#temporary(nodes, images, report) : existing;
    await Promise.all(cluster.nodes.map((node) => loadImages(node, images, !cluster.own, signal)));
    return { cluster, temporary };
  }

  #temporary(nodes: number, images: Image[], report: (step: string) => void): Promise<Cluster> {
    if (!this.#made.has(nodes))
      report(nodes > 1 ? `starting a kind cluster of ${nodes} nodes` : 'starting a kind cluster');
    const made = this.#made.get(nodes) ?? createCluster(temporaryName(), nodes, images, this.signal);
    this.#made.set(nodes, made);
    return made;
  }

  async #fetch(names: string[]): Promise<Image[]> {
    const build = () => buildSampleImages(names, this.signal).catch(suspectDocker);
    await (this.#building = this.#building.then(build, build));
    return fetchImages(names, this.signal);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    for (const made of await Promise.allSettled(this.#made.values())) {
      if (made.status === 'fulfilled') await deleteKindCluster(made.value.name);
    }
  }
}
