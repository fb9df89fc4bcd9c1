/** Every bound that a verdict rests on. Times are in milliseconds. */
export const tolerances = {
  // When things happen

  /** The kubelet may hear of a deletion this long before the watch does. */
  watchMs: 250,
  /** The endpoints follow a deletion within this. A longer delay is the cluster's own. */
  delistingMs: 250,
  /** kube-proxy follows a deletion within about a second on a healthy node. */
  kubeProxyMs: 2000,
  /** How far apart the harness's and the agent's idea of the end of the lag can be. */
  lagEndMs: 50,
  /** A port is seen closed this long after it closed, at the most. */
  portPollMs: 100,
  /** A forced kill comes this long before its pod's deletion, at the most. */
  killLeadMs: 3000,
  /** For how long after a crash the failures of the restarted container belong to it. */
  restartMs: 30_000,
  /** Failures of a new pod that are further apart than this are no longer its first. */
  warmingGapMs: 1500,

  // The drain

  /** A request that never takes less than this is in flight at the signal, when it is sent back to back. */
  slowRequestMs: 20,
  /** Under a rate that it must stay within, no502 aims a probe at least this often. A quicker one leaves gaps. */
  coarsestAimMs: 50,
  /** A request that was answered this long after the signal, and sent before it, was surely in flight. */
  spanningMs: 500,
  /** A container that ended within this of dropping a request did nothing in between. */
  goneAtOnceMs: 50,
  /** A connection whose last reply is no older than this is in use. */
  busyConnectionMs: 100,

  // The idle race

  /** A request that was read, and dropped within this, was not being worked on. */
  readRaceMs: 5,
  /** Nor was one that was dropped within this share of its usual time. */
  readRaceShare: 0.1,
  /** Such a request was sent no earlier than this before the port closed. */
  beforeCloseMs: 500,
  /** An unread request is overtaken by no later one than this, or the server was still reading. */
  overtakenMs: 100,
  /** The longest that a race can take, if the request may have been read or the pod showed no drain. */
  longestRaceMs: 500,
  /** A server is reading at most this many requests in the instant of its shutdown, and closes its port within this. */
  mostHalfRead: 3,
  halfReadMs: 1000,

  // A late harness, and a busy node

  /** An agent that stood still for this long may have made a request time out. */
  stallMs: 1000,
  /** A node may be silent for this long before it counts as not ready: 50 s by default, and checked every 5 s. */
  silentNodeMs: 55_000,
  /** A control plane that still lists a pod this long after it has gone has stalled. */
  staleEndpointMs: 10_000,
  /** With less than this share of its CPU idle, a node starves its pods. */
  leastIdle: 0.03,
  /** A pod that starves fails its readiness probes too, and takes this long to be listed again. */
  recoveryMs: 15_000,
  /** A new connection that waited this long before its cut stood in a starved pod's queue. */
  queuedMs: 1000,
  /** On a kept connection, a request is overdue after this many times its usual latency, and this much more. */
  overdueFactor: 3,
  overdueMs: 20,
  /** Stopping pods may give this many times the failures that steady ones do, and still only share their habit. */
  habitFactor: 3,

  // Callers and their dependencies

  /** A pod may get its signal this long before it is reckoned to. */
  signalLeadMs: 500,
  /** A caller's requests to a pod that has exited have failed within this. */
  callerCatchUpMs: 3000,
  /** A node remembers an unanswered connection for this long, and sends the next one from that port to the same dead pod. */
  conntrackMs: 120_000,
  /** A caller that met such a pod waited at least this long for it. */
  hungMs: 1000,
  /** A pod is broken when this share of its requests, and this many, still fail after that. */
  brokenShare: 0.2,
  leastBrokenCount: 5,

  // What a pass must have seen

  /** The gateway must have sent to a pod within this of the end of its lag. */
  probedWithinMs: 1000,
  /** A half-sent request that was reset after this long stood in the listener's queue. */
  backlogMs: 500,
  /** New pods must stay up for this long. */
  stayUpMs: 5000,
  /** The share of the probes that easing may leave out. */
  mostEased: 0.05,
  /** The share of the bulk load that must be sent. */
  leastBulk: 0.5,
  /** The kubelet may hold a new pod's signal back for this long. */
  signalDelayMs: 3500,
  /** A container may outlive the shutdown that it reports by this, to be scraped for one. */
  afterReportMs: 2500,
};
