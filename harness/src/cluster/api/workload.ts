import type { V1LabelSelector } from '@kubernetes/client-node';
import type { Workload } from '../../manifests/types.ts';
import { settledReplicas, workloadKinds } from '../../workloads/index.ts';
import type { RunningWorkload } from '../../workloads/kind.ts';
import { pathOf, selecting, type Api, type PatchType } from './api.ts';
import type { StoredPod } from './stored.ts';

export const workloadPath = (namespace: string, kind: string, name: string): string =>
  `/apis/apps/v1/namespaces/${namespace}/${kind.toLowerCase()}s/${name}`;

/** A Deployment, StatefulSet or DaemonSet in a cluster. */
export class WorkloadHandle {
  readonly kind: Workload['kind'];
  readonly name: string;
  readonly namespace: string;
  readonly path: string;
  readonly #api: Api;
  readonly #selector: V1LabelSelector;

  constructor(api: Api, { kind, metadata, spec }: Workload, namespace: string) {
    this.kind = kind;
    this.name = metadata.name;
    this.namespace = namespace;
    this.path = workloadPath(namespace, kind, metadata.name);
    this.#api = api;
    this.#selector = spec.selector;
  }

  read(): Promise<RunningWorkload> {
    return this.#api.get(this.path);
  }

  /** A strategic merge patch. */
  async patch(patch: object): Promise<void> {
    await this.write(patch, 'strategic');
  }

  async setTemplate(template: Workload['spec']['template']): Promise<void> {
    await this.write([{ op: 'replace', path: '/spec/template', value: template }], 'json');
  }

  protected async write(patch: object, type: PatchType): Promise<void> {
    await this.#api.patch(this.path, patch, type);
  }

  /** By owner, since selectors overlap: a canary's pods and a Job's often carry the same labels. */
  owns(pod: StoredPod): boolean {
    const owner = pod.metadata.ownerReferences?.find(({ controller }) => controller);
    const { kind, name } = workloadKinds[this.kind].controllerOf(this.name, pod);
    return owner?.kind === kind && owner.name === name;
  }

  async pods(): Promise<StoredPod[]> {
    const labels = Object.entries(this.#selector.matchLabels ?? {}).map((pair) => pair.join('='));
    const pods = await this.#api.list<StoredPod>(pathOf(this.namespace, 'pods') + selecting(labels.join()));
    return pods.filter((pod) => this.owns(pod));
  }

  async settledReplicas(): Promise<number | undefined> {
    return settledReplicas(await this.read());
  }
}
