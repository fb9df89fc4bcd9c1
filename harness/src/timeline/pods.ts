import type { Observable } from '../../wire/outcomes.ts';
import { stateAfter } from './container.ts';
import type { ContainerSpec, Entry, Exit, PodState } from './entries.ts';

/** All that a timeline says of one pod. */
export interface Pod {
  id: string;
  /** Its latest state. */
  state: PodState;
  specs: ContainerSpec[];
  createdAt: number;
  readyAt?: number;
  /** Each change of its readiness, from its first state on. */
  readiness: { at: number; ready: boolean }[];
  /** It came between `earliest` and `seenAt`; `at` is the best estimate. */
  deletion?: { at: number; earliest: number; seenAt: number; graceMs: number };
  goneAt?: number;
  /** When it last entered and left the Service's ready endpoints. */
  listedAt?: number;
  delistedAt?: number;
  /** When its first and its latest success were sent, to the slice. */
  firstServedAt?: number;
  servedAt?: number;
  exits: Map<string, Exit & { seenAt: number }>;
  /** Exits that the kubelet restarted the container from. */
  crashes: (Exit & { container: string })[];
  /** Those of `port` are of the main one. */
  observations: Partial<Record<Observable, Entry<'observation'>[]>>;
  /** Whether each of its other ports accepted. */
  otherPorts: Map<number, Entry<'observation'>[]>;
  /** What a runtime on this machine told of its containers. */
  runtimeEvents: Entry<'signalled' | 'exited'>[];
  events: Entry<'event'>[];
  logs: Entry<'log'>[];
}

export type DeletedPod = Pod & Required<Pick<Pod, 'deletion'>>;

export const isDeleted = (pod: Pod): pod is DeletedPod => pod.deletion !== undefined;

/** A terminating pod can stay Ready, and does not count. */
export const isServing = (pod: Pod): boolean => pod.state.ready && isCurrent(pod);
export const isCurrent = (pod: Pod): boolean => !pod.deletion && pod.goneAt === undefined && !pod.state.unselected;
export const isTerminating = (pod: Pod): boolean => pod.deletion !== undefined && pod.goneAt === undefined;

/** Entries come from several sources, and in batches, so not in the order of their times. */
function insertInOrder<T extends { at: number }>(entries: T[], entry: T): void {
  entries.splice(entries.findLastIndex(({ at }) => at <= entry.at) + 1, 0, entry);
}

function observationsLike({ of, port }: Entry<'observation'>, pod: Pod): Entry<'observation'>[] {
  if (port === undefined) return (pod.observations[of] ??= []);
  const observations = pod.otherPorts.get(port) ?? [];
  pod.otherPorts.set(port, observations);
  return observations;
}

/** The status of a container that the kubelet could not find, whose 137 proves nothing. */
export const isLost = ({ reason }: { reason: string }): boolean => reason === 'ContainerStatusUnknown';

/** Folds entries into pods, as they arrive. */
export class Pods {
  readonly #byId = new Map<string, Pod>();
  #listed = new Set<string>();

  get(id: string | undefined): Pod | undefined {
    return id === undefined ? undefined : this.#byId.get(id);
  }

  all(): Pod[] {
    return [...this.#byId.values()];
  }

  add(entry: Entry): void {
    if (entry.kind === 'pod') return this.#update(entry);
    if (entry.kind === 'container')
      return this.#update({ ...stateAfter(entry, this.get(entry.pod)?.state), at: entry.at });
    if (entry.kind === 'endpoints') return this.#list(entry);
    const pod = 'pod' in entry ? this.get(entry.pod) : undefined;
    if (!pod) return;
    if (entry.kind === 'served') {
      pod.firstServedAt = Math.min(pod.firstServedAt ?? Infinity, entry.at);
      pod.servedAt = Math.max(pod.servedAt ?? 0, entry.at);
    } else if (entry.kind === 'observation') insertInOrder(observationsLike(entry, pod), entry);
    else if (entry.kind === 'signalled' || entry.kind === 'exited') insertInOrder(pod.runtimeEvents, entry);
    else if (entry.kind === 'event') insertInOrder(pod.events, entry);
    else if (entry.kind === 'log') insertInOrder(pod.logs, entry);
  }

  #update(state: PodState & { at: number }): void {
    const { at } = state;
    const pod = this.get(state.pod) ?? this.#create(state);
    for (const { name, exit, lastExit, restarts } of state.containers) {
      const before = pod.state.containers.find((container) => container.name === name);
      // lastState can hold a placeholder, so only a rise in the count shows a restart.
      if (lastExit && before && restarts > before.restarts) pod.crashes.push({ ...lastExit, container: name });
      const known = pod.exits.get(name);
      if (!exit) {
        if (before && restarts > before.restarts) pod.exits.delete(name);
      } else if (!known || (!isLost(exit) && (isLost(known) || exit.finishedAt !== known.finishedAt))) {
        pod.exits.set(name, { ...exit, seenAt: at });
      }
    }
    pod.state = state;
    if (state.ready !== pod.readiness.at(-1)?.ready) pod.readiness.push({ at, ready: state.ready });
    if (state.ready) pod.readyAt ??= at;
    if (state.gone) pod.goneAt = at;
    if (state.deletion) {
      const { stampedAt, graceSeconds } = state.deletion;
      // The stamp is coarse, but tells when the watch was late. The kubelet's final delete moves it: keep the first.
      pod.deletion ??= {
        at: at > stampedAt + 1500 ? stampedAt : Math.min(at, stampedAt + 1000),
        earliest: Math.min(at, stampedAt),
        seenAt: at,
        graceMs: graceSeconds * 1000,
      };
    }
  }

  #create(state: PodState & { at: number }): Pod {
    const pod: Pod = {
      id: state.pod,
      state,
      specs: state.specs ?? [],
      createdAt: state.at,
      listedAt: this.#listed.has(state.pod) ? state.at : undefined,
      exits: new Map(),
      crashes: [],
      readiness: [],
      observations: {},
      otherPorts: new Map(),
      runtimeEvents: [],
      events: [],
      logs: [],
    };
    this.#byId.set(pod.id, pod);
    return pod;
  }

  #list({ at, ready }: Entry<'endpoints'>): void {
    const listed = new Set(ready);
    for (const id of listed.symmetricDifference(this.#listed)) {
      const pod = this.get(id);
      if (pod) pod[listed.has(id) ? 'listedAt' : 'delistedAt'] = at;
    }
    this.#listed = listed;
  }
}
