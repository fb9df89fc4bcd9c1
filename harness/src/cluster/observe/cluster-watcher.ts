import type { CoreV1Event, V1EndpointSlice, V1Pod } from '@kubernetes/client-node';
import { containersOf } from '../../manifests/pods.ts';
import type { Recording } from '../../timeline/timeline.ts';
import { pathOf, type Api } from '../api/api.ts';
import type { Cluster } from '../provision/cluster.ts';
import { PodDiagnostics, type DiagnosticsOptions } from './pod-diagnostics.ts';
import { followExits } from './exit-times.ts';
import { readyAddresses } from './endpoint-slices.ts';
import { hasEnded, podId, specsOf, stateOf, statusesOf } from './pod-state.ts';
import { watch, type Watcher } from '../api/watch.ts';

export interface WatchOptions extends DiagnosticsOptions {
  owns(pod: V1Pod): boolean;
  service?: string;
}

/** Records a workload's pods, endpoints and events. */
export class ClusterWatcher {
  /** The ready endpoints' addresses, by pod. */
  readonly addresses = new Map<string, string>();
  readonly diagnostics: PodDiagnostics;
  readonly #cluster: Cluster;
  readonly #api: Api;
  readonly #options: WatchOptions;
  readonly #recording: Recording;
  readonly #signal: AbortSignal;
  /** By the runtime's id. */
  readonly #containers = new Map<string, { pod: string; container: string }>();
  readonly #slices = new Map<string, V1EndpointSlice>();

  constructor(cluster: Cluster, options: WatchOptions, recording: Recording, signal: AbortSignal) {
    this.diagnostics = new PodDiagnostics(cluster.api, options, recording, signal);
    this.#cluster = cluster;
    this.#api = cluster.api.until(signal);
    this.#options = options;
    this.#recording = recording;
    this.#signal = signal;
  }

  /** `seen` gets every pod and event of the namespace, the workload's or not. */
  async start(seen: { pod(pod: V1Pod, gone: boolean): void; event(event: CoreV1Event): void }): Promise<void> {
    const { namespace, service } = this.#options;
    const follow = <T extends object>(
      what: string,
      path: string,
      query: Record<string, string>,
      changed: Watcher<T>['changed'],
      { listsAll = false } = {},
    ) => {
      const missed = (): void => {
        if (!listsAll)
          this.#recording.record('gap', { reason: `The watch of ${what} expired, and changes were missed.` });
      };
      const failed = (reason: string): void =>
        this.#recording.record('halt', {
          why: 'environment',
          reason: `The watch of ${what} lost the API server: ${reason}.`,
        });
      return watch<T>(this.#api, path, query, { changed, missed, failed }, this.#signal);
    };
    for (const node of this.#cluster.nodes)
      followExits(node, (id, at) => this.#exit(id, at), this.#signal).catch(() => {});
    await Promise.all([
      follow<V1Pod>('pods', pathOf(namespace, 'pods'), {}, (pod, gone) => {
        if (this.#options.owns(pod)) this.#pod(pod, gone);
        seen.pod(pod, gone);
      }),
      follow<CoreV1Event>(
        'events',
        pathOf(namespace, 'events'),
        { fieldSelector: 'type=Warning' },
        (event, gone) => {
          if (gone || this.#recording.timeOf(event.lastTimestamp ?? event.eventTime ?? new Date()) < -1000) return;
          this.#event(event);
          seen.event(event);
        },
        // This watch gets no bookmarks, so it expires in any long quiet stretch. The new list still has every event.
        { listsAll: true },
      ),
      service &&
        follow<V1EndpointSlice>(
          'endpoints',
          `/apis/discovery.k8s.io/v1/namespaces/${namespace}/endpointslices`,
          { labelSelector: `kubernetes.io/service-name=${service}` },
          (slice, gone) => this.#slice(slice, gone),
        ),
    ]);
  }

  #pod(object: V1Pod, gone: boolean): void {
    const state = stateOf(object, gone, (stamp) => this.#recording.timeOf(stamp));
    const known = this.#recording.pods.get(state.pod);
    // One that was ending or had ended before the run is not the run's.
    if (!known && (state.deletion || hasEnded(object))) return;
    this.#recording.record('pod', known ? state : { ...state, specs: specsOf(object) });
    this.#images(object);
    for (const { name, containerID } of statusesOf(object))
      if (containerID) this.#containers.set(containerID.replace(/.*\//, ''), { pod: state.pod, container: name });
    if (known) this.diagnostics.explainRestarts(known);
    if (known?.deletion) this.diagnostics.follow(known);
  }

  #exit(id: string, at: Date): void {
    const ended = this.#containers.get(id);
    if (ended) this.#recording.record('exited', ended, this.#recording.timeOf(at));
  }

  #images(pod: V1Pod): void {
    for (const { name: container, imageID } of statusesOf(pod)) {
      const name = containersOf(pod.spec!).find((each) => each.name === container)?.image;
      const digest = /sha256:\w+$/.exec(imageID)?.[0];
      const known = this.#recording.all('image').some((image) => image.name === name && image.digest === digest);
      if (name && digest && !known) this.#recording.record('image', { name, digest });
    }
  }

  #slice(slice: V1EndpointSlice, gone: boolean): void {
    if (gone) this.#slices.delete(slice.metadata!.uid!);
    else this.#slices.set(slice.metadata!.uid!, slice);
    this.addresses.clear();
    const podIp = this.#recording.pods.all().find(({ state }) => state.ip)?.state.ip;
    for (const [pod, address] of readyAddresses([...this.#slices.values()], podIp)) this.addresses.set(pod, address);
    const ready = [...this.addresses.keys()].toSorted();
    if (ready.join() !== this.#recording.last('endpoints')?.ready.join())
      this.#recording.record('endpoints', { ready });
  }

  #event({ involvedObject: { uid = '', fieldPath }, reason = '', message = '' }: CoreV1Event): void {
    const pod = this.#recording.pods.get(podId(uid));
    if (!pod) return;
    const container = /\{(.+)\}/.exec(fieldPath ?? '')?.[1];
    this.#recording.record('event', {
      pod: pod.id,
      container,
      reason,
      message: this.#options.knowsSecrets ? message : '',
    });
    if (reason === 'FailedPreStopHook' && this.#cluster.nodes.includes(pod.state.node!))
      this.diagnostics.explainHook(pod, uid, container!);
  }
}
