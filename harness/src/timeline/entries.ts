import type { AgentEntryKinds, Failure, Write } from '../../wire/outcomes.ts';
import type { Protocol } from '../../wire/protocols.ts';
import type { Route } from '../../wire/routes.ts';

/** What a run records. Every time is in milliseconds since the run began, on the harness's clock. */
export interface EntryKinds extends AgentEntryKinds {
  /** `recordedAs` is the older format that a stored run was migrated from. Workloads that ran together share an `application`. */
  run: {
    format: number;
    recordedAs?: number;
    name: string;
    application?: string;
    startedAt: string;
    version: string;
    command?: string;
  };
  /** What is tested, and where it is written. */
  workload: WorkloadFacts;
  settings: Settings;
  cluster: { name: string; version: string };
  /** An image that a pod of the workload ran, once for each. */
  image: { name: string; digest: string; version?: Version };
  /** The load that was settled on. The baseline starts here. */
  load: LoadFacts;
  /** A port of the workload's Services that gets no load. */
  portLeftOut: { name: string; reason: string };
  /** A workload of the input that is not tested. */
  workloadLeftOut: { name: string; reason: string };
  /** The load has stopped and everything has been collected. A timeline without one was cut short. */
  end: object;
  /** With `announce`, it is also shown at once. */
  note: { text: string; announce?: true };
  /** Evidence that was lost. */
  gap: { reason: string };
  /**
   * The run could not go on. `changed` is by someone else, to a live workload. `untestable` is a port that speaks no known
   * protocol. `failure` is the request of the warm-up that never succeeded.
   */
  halt: {
    why: 'unhealthy' | 'stuck' | 'environment' | 'interrupted' | 'changed' | 'untestable' | 'fail-fast';
    reason: string;
    failure?: Pick<Failure, 'error' | 'status' | 'detail' | 'ms'>;
  };
  /** The environment keeps a pod from starting, in a way that may pass by itself. */
  obstacle: { reason: string };
  /** A cluster of the user's was not left as it was found. */
  undoFailed: { reason: string };
  /** `name` is for people, and `type` names a built-in fault. The pods must end on `image`, if it is given. */
  fault: { name: string; type?: string; image?: string; /** It acts on other workloads alone. */ elsewhere?: true };
  /** A release has just made this change to an object, as `Service web`. */
  released: { object: string; how: 'added' | 'changed' | 'removed' | 'hook'; fields?: string[]; place?: string };
  /** The user's own command did not succeed. */
  commandFailed: { reason: string };
  /** The current fault has had its effect and the workload is whole again. */
  settled: object;
  /** What the current fault breaks on purpose: a pod by a kill, the pods that it releases, or a dependency. */
  intendedDisruption: { what: 'kill' | 'release' | 'dependency'; pod?: string };
  pod: PodState;
  /** A step of a container that runs in Docker alone. */
  container: ContainerStep;
  /** When a container ended, by its runtime's own clock. Only a runtime on this machine tells that. */
  exited: { pod: string; container: string };
  /** When the same runtime sent it the stop signal. */
  signalled: { pod: string; container: string };
  endpoints: { ready: string[] };
  event: { pod: string; container?: string; reason: string; message: string };
  log: { pod: string; container: string; line: string };
  /** Whether the first process of an overdue container has a handler for SIGTERM. */
  process: { pod: string; container: string; command: string; handlesSignal: boolean };
  /** How many connections to its port an overdue pod still has. */
  openConnections: { pod: string; count: number };
  /** What a container of one pod runs before any fault: each kind of process once, parents first. */
  processTree: { container: string; processes: Process[] };
  /** A pod of another workload of the run was deleted or restarted under load. */
  dependencyLost: { name: string; how: 'deleted' | 'restarted' };
  /** Whether a pod under load had any socket by which one of its containers could reach another. */
  sockets: { internal: boolean };
  /** How far the cluster's clock is ahead. Times from the cluster are already corrected by it. */
  clock: { offsetMs: number };
  /** `jobs` is for writes that went to another Service: how many a second, and how long one took to show at rest. */
  ledger: { acknowledged: number; lost: Write[]; repeated: Write[]; jobs?: { rate: number; restMs: number } };
  /** The answer of a scenario's own check. */
  check: { name: string; problem?: string };
}

export type Kind = keyof EntryKinds;

/** `workload` is the key of the workload that an entry is about, as `deployment/web`. */
export type Entry<K extends Kind = Kind> = {
  [Each in K]: { kind: Each; at: number; workload?: string } & EntryKinds[Each];
}[K];

export const format = 2;

/** These are about the run as a whole, and have no `workload`. */
export const runWideKinds: ReadonlySet<Kind> = new Set(['run', 'cluster', 'clock', 'end']);

export const workloadKey = ({ type, name }: Pick<WorkloadFacts, 'type' | 'name'>): string =>
  `${type.toLowerCase()}/${name}`;

export interface LoadFacts {
  rate: number;
  bulkRate: number;
  /** For people. */
  request: string;
  /** What its slowest request takes at rest. */
  slowestMs?: number;
  /** The main port first. */
  ports: LoadedPort[];
  protocols?: Protocol[];
  /** The product that the main port's replies name. */
  server?: string;
  /** A request of the load as a probe's `httpGet`, if one can be. */
  probeCheck?: { path: string; port: number; scheme?: string };
  /** The aimed probes may go faster than the rate. */
  aimsFreely?: boolean;
}

export interface LoadedPort {
  /** As other entries name it: absent for the main one. */
  port?: number;
  name: string;
  routes: Route[];
  /** Those that the user named as right, and those that the warm-up got. */
  statuses?: number[];
  /** A client may send each of its requests again. */
  idempotent: boolean;
}

export interface Process {
  /** 0 for the container's first process. */
  depth: number;
  /** Its program, and the script or module that an interpreter runs. Other arguments may hold secrets. */
  programs: string[];
  /** For Node with a script and no other argument: how to start it with no wrapper. */
  start?: { command: string[]; workingDir: string };
}

/** A lone container stands in a timeline as a pod would, under the id in `pod`. */
export type ContainerStep = { pod: string } & (
  | { step: 'started'; image: string; host: string }
  | { step: 'serving' }
  | { step: 'signalled'; graceSeconds: number }
  | { step: 'exited'; exit: Exit }
);

export interface WorkloadFacts {
  type: string;
  name: string;
  /** What tells it from another workload of the same name, such as `statefulset/api`. */
  label?: string;
  replicas?: number;
  strategy: string;
  maxSurge?: number | string;
  minReadySeconds?: number;
  /** It is tested through a Service. */
  hasService: boolean;
  /** The user asked for no traffic. */
  exitsOnly?: boolean;
  /** The release adds it, so it had no pods to take load before. */
  isAdded?: boolean;
  /** The kind that the user wrote, when a Deployment stands in for it. */
  standsFor?: string;
  /** The other tested workloads whose Services its manifests name, each by its label or else its name. */
  calls?: string[];
  /** It is one container in Docker, whose port takes the load. */
  standalone?: boolean;
  /** Its Service keeps terminating pods among the ready endpoints. */
  listsUnready?: boolean;
  /** The container that takes the traffic. */
  serving?: string;
  /** Its image and program. */
  runs?: string;
  port?: number;
  /** The name of the Service that it is tested through. */
  service?: string;
  /** Where an autoscaler sets its fewest replicas. */
  autoscaler?: { place: string; field: string };
  /** A volume claim that a second pod may be unable to mount. */
  exclusiveClaim?: string;
  /** As `file:line`. */
  places: {
    spec: string;
    pod: string;
    containers: Record<string, string>;
    service?: string;
    /** Those that are written in these parts, as `spec.replicas`, `pod.volumes` and `containers.NAME.lifecycle`. */
    fields?: Record<string, string>;
  };
}

export interface Settings {
  lagMs: number;
  limits: { shutdownMs?: number; headroomMs?: number; p99Ms?: number };
  /** Exit codes that count as clean, beside 0, 130 and 143. */
  allowedExitCodes?: number[];
  /** The scenario passes only if it fails with this cause first. */
  expect?: string;
  /** What the run upgrades from, as the user named it. */
  from?: string;
  /** What the fixes ask for. Absent means the standard's. */
  policy?: PolicyTimes;
}

/** The `preStop` sleep and the grace period that a project asks for. */
export interface PolicyTimes {
  sleepSeconds: number;
  graceSeconds: number;
}

export type Version = 'old' | 'new';

export interface PodState {
  /** The start of its uid, since a StatefulSet reuses names. */
  pod: string;
  name: string;
  ip?: string;
  node?: string;
  ready: boolean;
  /** From `deletionTimestamp`, so to the second below. */
  deletion?: { stampedAt: number; graceSeconds: number };
  gone?: true;
  /** A watched Service's selector no longer takes it in. */
  unselected?: true;
  /** Of the release, or of what was there before it. */
  version?: Version;
  containers: ContainerState[];
  /** In a pod's first entry alone. */
  specs?: ContainerSpec[];
}

export interface ContainerSpec {
  name: string;
  image: string;
  sidecar: boolean;
  /** `seconds` is absent when the spec does not tell how long the hook takes. `sleepsFirst` is then its sleep, if any. */
  hook?: { action: string; seconds?: number; sleepsFirst?: number };
  hasReadinessProbe: boolean;
  hasStartupProbe?: boolean;
  memoryLimit?: string;
}

export interface ContainerState {
  name: string;
  running: boolean;
  restarts: number;
  waiting?: string;
  exit?: Exit;
  /** How it ended before its latest restart. */
  lastExit?: Exit;
}

export interface Exit {
  code: number;
  reason: string;
  /** To the second below. */
  finishedAt: number;
}
