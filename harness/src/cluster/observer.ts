import type { CoreV1Event, V1EndpointSlice, V1Pod } from '@kubernetes/client-node';
import { containersOf } from '../manifests/pods.ts';
import type { Pod } from '../timeline/pods.ts';
import { shutdownMention } from '../timeline/shutdown-log.ts';
import type { Recording } from '../timeline/timeline.ts';
import { pathOf, type Api } from './api.ts';
import type { Cluster } from './cluster.ts';
import { firstProcess, hookError, lastLines } from './inspect.ts';
import { podId, specsOf, stateOf, statusesOf } from './pod-state.ts';
import { watch, type Watcher } from './watch.ts';

export interface Observed {
  namespace: string;
  owns(pod: V1Pod): boolean;
  service?: string;
  /** Takes secrets out of text. Without it they are unknown, and only what a log says of a shutdown is kept. */
  redact?: (text: string) => string;
}

/** Records a workload's pods, endpoints, events and last log lines. */
export class Observer {
  /** The ready endpoints' addresses, by pod. */
  readonly addresses = new Map<string, string>();
  readonly #cluster: Cluster;
  readonly #api: Api;
  readonly #observed: Observed;
  readonly #recording: Recording;
  readonly #signal: AbortSignal;
  readonly #slices = new Map<string, V1EndpointSlice>();
  readonly #logsRead = new Set<string>();
  readonly #pending = new Set<Promise<unknown>>();

  constructor(cluster: Cluster, observed: Observed, recording: Recording, signal: AbortSignal) {
    this.#cluster = cluster;
    this.#api = cluster.api.until(signal);
    this.#observed = observed;
    this.#recording = recording;
    this.#signal = signal;
  }

  /** `seen` gets every pod and event of the namespace, the workload's or not. */
  async start(seen: { pod(pod: V1Pod, gone: boolean): void; event(event: CoreV1Event): void }): Promise<void> {
    const { namespace, service } = this.#observed;
    const follow = <T extends object>(
      what: string,
      path: string,
      query: Record<string, string>,
      changed: Watcher<T>['changed'],
    ) => {
      const missed = (): void =>
        this.#recording.record('gap', { reason: `The watch of ${what} expired, and changes were missed.` });
      const failed = (reason: string): void =>
        this.#recording.record('halt', {
          why: 'environment',
          reason: `The watch of ${what} lost the API server: ${reason}.`,
        });
      return watch<T>(this.#api, path, query, { changed, missed, failed }, this.#signal);
    };
    await Promise.all([
      follow<V1Pod>('pods', pathOf(namespace, 'pods'), {}, (pod, gone) => {
        if (this.#observed.owns(pod)) this.#pod(pod, gone);
        seen.pod(pod, gone);
      }),
      follow<CoreV1Event>('events', pathOf(namespace, 'events'), { fieldSelector: 'type=Warning' }, (event, gone) => {
        if (gone || this.#recording.timeOf(event.lastTimestamp ?? event.eventTime ?? new Date()) < -1000) return;
        this.#event(event);
        seen.event(event);
      }),
      service &&
        follow<V1EndpointSlice>(
          'endpoints',
          `/apis/discovery.k8s.io/v1/namespaces/${namespace}/endpointslices`,
          { labelSelector: `kubernetes.io/service-name=${service}` },
          (slice, gone) => this.#slice(slice, gone),
        ),
    ]);
  }

  /** Waits for the logs of pods that have ended, and takes those of the `others` as they stand. */
  async collect(others: Pod[]): Promise<void> {
    for (const pod of others) this.#readLogs(pod, false);
    await this.#recording.until(() => this.#pending.size === 0, 2000, this.#signal);
  }

  #pod(object: V1Pod, gone: boolean): void {
    const state = stateOf(object, gone, (stamp) => this.#recording.timeOf(stamp));
    const known = this.#recording.pods.get(state.pod);
    // One that was ending or had ended before the run is not the run's.
    if (!known && (state.deletion || ['Failed', 'Succeeded'].includes(object.status?.phase ?? ''))) return;
    const wasDeleted = known?.deletion !== undefined;
    this.#recording.record('pod', known ? state : { ...state, specs: specsOf(object) });
    this.#images(object);
    if (!known?.deletion) return;
    this.#readLogs(known, true);
    if (wasDeleted) return;
    const overdueAt = known.deletion.at + known.deletion.graceMs - 1500;
    setTimeout(() => this.#readProcesses(known), Math.max(500, overdueAt - this.#recording.now())).unref();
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
    for (const { conditions, targetRef, addresses } of this.#slices.values().flatMap((each) => each.endpoints ?? [])) {
      if (conditions?.ready !== false && targetRef?.uid) this.addresses.set(podId(targetRef.uid), addresses[0]!);
    }
    const ready = [...this.addresses.keys()].toSorted();
    if (ready.join() !== this.#recording.last('endpoints')?.ready.join())
      this.#recording.record('endpoints', { ready });
  }

  #event({ involvedObject: { uid = '', fieldPath }, reason = '', message = '' }: CoreV1Event): void {
    const pod = this.#recording.pods.get(podId(uid));
    if (!pod) return;
    const container = /\{(.+)\}/.exec(fieldPath ?? '')?.[1];
    const record = (reason: string, message: string): void =>
      this.#recording.record('event', {
        pod: pod.id,
        container,
        reason,
        message: this.#observed.redact?.(message) ?? '',
      });
    record(reason, message);
    if (reason !== 'FailedPreStopHook' || !this.#cluster.nodes.includes(pod.state.node!)) return;
    this.#await(hookError(pod.state.node!, uid, container!).then((error) => error && record('HookError', error)));
  }

  #readLogs(pod: Pod, follow: boolean): void {
    const { namespace, redact = shutdownMention } = this.#observed;
    // A pod may be deleted before its container has started, and has no log until then.
    const containers = pod.state.containers.filter(
      ({ name, running, exit, restarts }) => (running || exit || restarts > 0) && !this.#logsRead.has(pod.id + name),
    );
    if (containers.length === 0) return;
    // The kubelet does not always end a followed log when its pod goes.
    const over = new AbortController();
    const isOver = (): boolean => this.#recording.now() > (pod.goneAt ?? Infinity) + 500;
    if (follow)
      void this.#recording
        .until(isOver, Infinity, this.#signal)
        .catch(() => {})
        .finally(() => over.abort());
    const api = this.#api.until(AbortSignal.any([this.#signal, over.signal]));
    for (const { name: container } of containers) {
      this.#logsRead.add(pod.id + container);
      const reading = lastLines(api, { namespace, pod: pod.state.name, container }, follow).then((lines) => {
        for (const { stamp, line } of lines) {
          const kept = redact(line)?.slice(0, 2000);
          if (kept)
            this.#recording.record('log', { pod: pod.id, container, line: kept }, this.#recording.timeOf(stamp));
        }
      });
      this.#await(reading);
    }
  }

  #readProcesses(pod: Pod): void {
    if (pod.goneAt !== undefined || this.#signal.aborted) return;
    for (const { name: container } of pod.state.containers.filter(({ running }) => running)) {
      void firstProcess(this.#api, { namespace: this.#observed.namespace, pod: pod.state.name, container }).then(
        (found) => found && this.#recording.record('process', { pod: pod.id, container, ...found }),
      );
    }
  }

  #await(work: Promise<unknown>): void {
    this.#pending.add(work);
    void work.finally(() => this.#pending.delete(work));
  }
}
