import { endedBadly, marksOf } from '../../diagnosis/log-marks.ts';
import { isServing, type DeletedPod, type Pod } from '../../timeline/pods.ts';
import type { Recording } from '../../timeline/timeline.ts';
import type { Api } from '../api/api.ts';
import { firstProcess, hookError, lastLines, type LogMode } from './inspect.ts';
import { processTree } from './process-tree.ts';
import { connectionsTo, hasInternalSockets, socketTables } from './sockets.ts';

export interface DiagnosticsOptions {
  namespace: string;
  /** The timeline can take the workload's secrets out of text. Of a live one they are unknown, so no text is kept. */
  knowsSecrets: boolean;
}

/** Records what no watch tells of a pod: its last log lines, its processes, its sockets, and why its hook failed. */
export class PodDiagnostics {
  readonly #api: Api;
  readonly #options: DiagnosticsOptions;
  readonly #recording: Recording;
  readonly #signal: AbortSignal;
  readonly #logsRead = new Set<string>();
  readonly #restartsRead = new Set<string>();
  readonly #ending = new Set<Pod>();
  readonly #pending = new Set<Promise<unknown>>();

  constructor(api: Api, options: DiagnosticsOptions, recording: Recording, signal: AbortSignal) {
    this.#api = api.until(signal);
    this.#options = options;
    this.#recording = recording;
    this.#signal = signal;
  }

  /** Once the pods are up. A cure can then name the wrapper, and be worded for the stack. */
  readProcessTrees({ specs, state }: Pod): void {
    for (const { name: container } of specs) {
      const tree = processTree(this.#api, { namespace: this.#options.namespace, pod: state.name, container });
      this.#await(
        tree.then(
          (processes) => processes.length > 0 && this.#recording.record('processTree', { container, processes }),
        ),
      );
    }
  }

  /** For each change of a deleted pod. */
  follow(pod: DeletedPod): void {
    this.#readLogs(pod, true);
    if (this.#ending.has(pod)) return;
    if (this.#ending.add(pod).size === 1)
      this.#await(this.#readSockets(this.#recording.pods.all().find(isServing) ?? pod));
    const overdueAt = pod.deletion.at + pod.deletion.graceMs - 1500;
    setTimeout(() => this.#inspectOverdue(pod), Math.max(500, overdueAt - this.#recording.now())).unref();
  }

  /** For each change of a pod. What ended a container is in the log that its restart replaces. */
  explainRestarts(pod: Pod): void {
    for (const { name, restarts, lastExit } of pod.state.containers) {
      const restartedInRun = restarts > 0 && (lastExit?.finishedAt ?? -1) >= 0;
      if (!restartedInRun || this.#restartsRead.has(pod.id + name)) continue;
      this.#restartsRead.add(pod.id + name);
      this.#await(this.#recordLog(this.#api, pod, name, 'previous'));
    }
  }

  /** Only for a pod on a kind node. */
  explainHook({ id: pod, state }: Pod, uid: string, container: string): void {
    const record = (error: string): void =>
      this.#recording.record('event', {
        pod,
        container,
        reason: 'HookError',
        message: this.#options.knowsSecrets ? error : '',
      });
    this.#await(hookError(state.node!, uid, container).then((error) => error && record(error)));
  }

  /** Waits for the logs of pods that have ended, and takes those of the `others` as they stand. */
  async collect(others: Pod[], patienceMs = 2000): Promise<void> {
    for (const pod of others) this.#readLogs(pod, false);
    await this.#recording.until(() => this.#pending.size === 0, patienceMs, this.#signal);
  }

  #readLogs(pod: Pod, follow: boolean): void {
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
      this.#await(this.#recordLog(api, pod, container, follow ? 'follow' : undefined));
    }
  }

  async #recordLog(api: Api, pod: Pod, container: string, mode?: LogMode): Promise<void> {
    const { namespace, knowsSecrets } = this.#options;
    const lines = await lastLines(api, { namespace, pod: pod.state.name, container }, mode);
    const hasEnded = (): boolean => pod.exits.has(container) || pod.goneAt !== undefined;
    if (mode === 'follow') await this.#recording.until(hasEnded, Infinity, this.#signal).catch(() => {});
    // Whole lines are kept only where they may say what went wrong.
    const wentWrong = mode !== 'follow' || endedBadly(pod.exits.get(container));
    for (const { stamp, line } of lines) {
      const kept = knowsSecrets && wentWrong ? line : marksOf(line);
      if (kept) this.#recording.record('log', { pod: pod.id, container, line: kept }, this.#recording.timeOf(stamp));
    }
  }

  /** What a pod that is about to be killed is waiting for. */
  #inspectOverdue(pod: Pod): void {
    if (pod.goneAt !== undefined || this.#signal.aborted) return;
    for (const { name: container } of pod.state.containers.filter(({ running }) => running)) {
      void firstProcess(this.#api, { namespace: this.#options.namespace, pod: pod.state.name, container }).then(
        (found) => found && this.#recording.record('process', { pod: pod.id, container, ...found }),
      );
    }
    void this.#countConnections(pod);
  }

  async #countConnections(pod: Pod): Promise<void> {
    const port = this.#recording.last('workload')?.port;
    const count = port && connectionsTo(port, await this.#socketTables(pod));
    if (count) this.#recording.record('openConnections', { pod: pod.id, count });
  }

  async #readSockets(pod: Pod): Promise<void> {
    if (pod.specs.filter(({ sidecar }) => !sidecar).length < 2) return;
    const internal = hasInternalSockets(await this.#socketTables(pod));
    if (internal !== undefined) this.#recording.record('sockets', { internal });
  }

  async #socketTables({ specs, state }: Pod): Promise<string> {
    for (const { name: container } of specs) {
      const tables = await socketTables(this.#api, { namespace: this.#options.namespace, pod: state.name, container });
      if (tables) return tables;
    }
    return '';
  }

  #await(work: Promise<unknown>): void {
    this.#pending.add(work);
    void work.finally(() => this.#pending.delete(work));
  }
}
