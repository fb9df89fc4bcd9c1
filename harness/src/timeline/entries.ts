/** What a run records. Every time is in milliseconds since the run began, on the harness's clock. */
export interface EntryKinds {
  run: { format: number; name: string; startedAt: string; version: string; command?: string };
  /** What is tested, and where it is written. */
  workload: WorkloadFacts;
  settings: Settings;
  cluster: { name: string; version: string };
  /** An image that a pod of the workload ran, once for each. */
  image: { name: string; digest: string };
  /** The load that was settled on; the baseline starts here. `slowestMs` is what its slowest request takes at rest. */
  load: { rate: number; bulkRate: number; request: string; slowestMs?: number };
  /** The load has stopped and everything has been collected. A timeline without one was cut short. */
  end: object;
  note: { text: string };
  /** Evidence that was lost. */
  gap: { reason: string };
  /** The run could not go on. */
  halt: { why: 'unhealthy' | 'stuck' | 'environment' | 'interrupted'; reason: string };
  fault: { name: string };
  /** The current fault has had its effect and the workload is whole again. */
  settled: object;
  /** Harm that the current fault does on purpose: a kill of one pod, or with no pod an outage. */
  harm: { pod?: string };
  pod: PodState;
  endpoints: { ready: string[] };
  event: { pod: string; container?: string; reason: string; message: string };
  log: { pod: string; container: string; line: string };
  /** What the poller saw, recorded when it changes. */
  sight: { pod: string; of: Observable; value: number | string };
  /** Whether the first process of an overdue container has a handler for SIGTERM. */
  process: { pod: string; container: string; command: string; handlesSignal: boolean };
  /** Whether a pod under load had any socket by which one of its containers could reach another. */
  sockets: { internal: boolean };
  /** How far the cluster's clock is ahead. Times from the cluster are already corrected by it. */
  clock: { offsetMs: number };
  /** Successes that were sent in the 100 ms from `at`. */
  served: { route: Route; pod?: string; status: number; count: number; maxMs: number };
  /** `at` is when the request was sent, or when a stream was cut. */
  failed: Failure;
  /** A request that met the closing of an idle connection, and succeeded on a new one. */
  raced: { pod: string; ms: number };
  /** A stream that the server ended properly. */
  goodbye: { pod: string };
  unsent: { count: number };
  /** Probes that were left out because the service fell behind a rate that no502 chose. */
  eased: { count: number };
  /** The agent's event loop stood still for `ms` from `at`. */
  stall: { ms: number };
  /** One second of one route: requests by latency in ms, to two digits. */
  latency: { route: Route; counts: Record<string, number> };
  /** In the second before `at`: the longest time between two probes, and the share of the node's CPU that was idle. */
  pace: { gapMs: number; idle?: number };
  ledger: { acknowledged: number; lost: Write[]; repeated: Write[] };
  /** The answer of a scenario's own check. */
  check: { name: string; problem?: string };
}

export type Kind = keyof EntryKinds;
export type Entry<K extends Kind = Kind> = { [Each in K]: { kind: Each; at: number } & EntryKinds[Each] }[K];

export const format = 1;
export const sliceMs = 100;

export type Route = 'new' | 'kept' | 'gateway' | 'bulk' | 'url';

export type Observable = 'port' | 'answer' | 'ready' | 'live' | 'metric' | 'keepalive' | 'inFlight';

export interface Failure {
  route: Route;
  pod?: string;
  /** `status` is the pod's own answer. The gateway's 502 has one of the others, and its status too. */
  error: 'status' | 'refused' | 'unreachable' | 'cut' | 'timeout' | 'no-endpoint' | 'invalid';
  status?: number;
  detail?: string;
  ms: number;
  /** The request asked for the readiness endpoint, which is right to fail during a shutdown. */
  readiness?: true;
}

export interface Write {
  key: string;
  at: number;
  pod?: string;
}

export interface WorkloadFacts {
  type: string;
  name: string;
  replicas?: number;
  strategy: string;
  hasService: boolean;
  /** Its Service keeps terminating pods among the ready endpoints. */
  listsUnready?: boolean;
  /** The container that takes the traffic. */
  serving?: string;
  /** Its image and program. */
  runs?: string;
  port?: number;
  /** As `file:line`. */
  places: { spec: string; pod: string; containers: Record<string, string> };
}

export interface Settings {
  lagMs: number;
  limits: { shutdownMs?: number; headroomMs?: number; p99Ms?: number };
  /** The scenario passes only if it fails with this cause first. */
  expect?: string;
}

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
  containers: ContainerState[];
  /** In a pod's first entry alone. */
  specs?: ContainerSpec[];
}

export interface ContainerSpec {
  name: string;
  image: string;
  sidecar: boolean;
  /** `seconds` is absent when the spec does not tell how long the hook takes. */
  hook?: { action: string; seconds?: number };
  hasReadinessProbe: boolean;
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
