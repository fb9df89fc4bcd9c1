import type { V1Container } from '@kubernetes/client-node';
import type { CauseId } from '../../result/result.ts';
import { standard } from '../../policy/standard.ts';
import { hookSeconds } from '../../manifests/hooks.ts';
import { shellScript } from '../../manifests/shell.ts';
import type { Target } from '../../manifests/types.ts';
import { formatSeconds } from '../../support/duration.ts';
import { workloadKinds } from '../../workloads/index.ts';
import type { Measurement } from './measure.ts';

export interface Proposal {
  patch: Record<string, unknown>;
  /** The arithmetic, and what else the patch mends. */
  reasons: string[];
  /** The shutdown was never seen whole, so the patch only makes room to measure it. */
  provisional: boolean;
  sleepSeconds: number;
}

/** What the runs so far have shown. */
export interface Troubles {
  causes: Set<CauseId>;
  hookFailed: boolean;
  stoppedEarly: string[];
  /** The sleep of the patch that the last run had. */
  addedSeconds: number;
}

const leastDrainSeconds = 5;

/** The smallest safe values for `target` as it was written, or why a manifest cannot mend it. */
export function propose(target: Target, seen: Measurement, troubles: Troubles): Proposal | string {
  const { apiVersion, kind, metadata, spec } = target.workload.object;
  const pod = spec.template.spec;
  // A proxy in front must drain before the application stops, which as a native sidecar it would not.
  const fronted = troubles.stoppedEarly.includes(target.serving?.container ?? '');
  const staying = pod.containers.filter(({ name }) => fronted || !troubles.stoppedEarly.includes(name));
  if (staying.length === 0)
    return 'A native sidecar takes the traffic, and outlives the application. Make it an ordinary container.';
  const main = staying.find(({ name }) => name === target.serving?.container) ?? staying[0]!;
  const reasons: string[] = [];

  const hook = target.service ? hookFor(main, seen, troubles, reasons) : hookAsWritten(main, seen);
  const behind = fronted ? staying.filter((each) => each !== main && hookSeconds(each) !== undefined) : [];
  const longest = hook.seconds + (behind.length > 0 ? leastDrainSeconds : 0);
  for (const { name } of behind)
    reasons.push(`Container "${name}" sleeps ${longest} s, so that "${main.name}" drains first.`);
  // The standard's 60 s is passed only when the lag leaves no room to drain within it.
  const limit =
    longest + leastDrainSeconds > standard.graceSeconds
      ? longest + standard.graceSeconds - standard.hookSeconds
      : standard.graceSeconds;
  let grace = limit;
  if (hook.drainMs !== undefined) {
    const marginMs = Math.max(3000, hook.drainMs / 2);
    if (longest * 1000 + hook.drainMs + 1000 > limit * 1000) {
      return `The shutdown takes ${formatSeconds(hook.drainMs)} after a sleep of ${longest} s, which does not fit in ${limit} s. Shrink its longest phase.`;
    }
    grace = Math.min(limit, Math.ceil(longest + (hook.drainMs + marginMs) / 1000));
    reasons.push(
      `grace period = sleep ${longest} s + shutdown ${formatSeconds(hook.drainMs)} + margin ${formatSeconds(marginMs)} → ${grace} s`,
    );
    if (grace !== standard.graceSeconds)
      reasons.push(
        `A grace period of ${grace} s departs from the standard's ${standard.graceSeconds} s (R-SHUT-K8S-1).`,
      );
  }

  const needsProbe = troubles.causes.has('ready-too-early') && !main.readinessProbe && target.serving;
  if (needsProbe) reasons.push('A readiness probe on the port keeps traffic from a pod until it listens.');
  const sidecars = pod.containers.filter((container) => !staying.includes(container));
  for (const { name } of sidecars)
    reasons.push(`Container "${name}" becomes a native sidecar, which stops after the others.`);
  const changes = {
    ...('preStop' in hook && { lifecycle: { preStop: hook.preStop } }),
    ...(needsProbe && { readinessProbe: { tcpSocket: { port: target.serving!.port }, periodSeconds: 1 } }),
  };
  const containers = [
    ...(Object.keys(changes).length > 0 ? [{ name: main.name, ...changes }] : []),
    ...behind.map(({ name }) => ({ name, lifecycle: { preStop: { exec: null, sleep: { seconds: longest } } } })),
    ...sidecars.map(({ name }) => ({ name, $patch: 'delete' })),
  ];
  const podPatch = {
    terminationGracePeriodSeconds: grace,
    ...(containers.length > 0 && { containers }),
    ...(sidecars.length > 0 && {
      initContainers: [
        ...(pod.initContainers ?? []).map(({ name }) => ({ name })),
        ...sidecars.map((each) => ({ ...each, restartPolicy: 'Always' })),
      ],
    }),
  };
  const capacity = troubles.causes.has('no-capacity') ? capacityFor(target, reasons) : {};
  const patch = {
    apiVersion,
    kind,
    metadata: { name: metadata.name },
    spec: { ...capacity, template: { spec: podPatch } },
  };
  return { patch, reasons, provisional: hook.drainMs === undefined, sleepSeconds: hook.seconds };
}

/** With no traffic to wait for, the hook stays, and the grace period must hold all of it. */
function hookAsWritten(main: V1Container, { exits }: Measurement): { seconds: number; drainMs?: number } {
  const seconds = hookSeconds(main);
  return { seconds: seconds ?? 0, drainMs: seconds === undefined ? exits?.ms : exits?.afterSignalMs };
}

/** The hook, how long it sleeps, and how long the pod needs after that. */
function hookFor(
  main: V1Container,
  seen: Measurement,
  troubles: Troubles,
  reasons: string[],
): { preStop?: object | null; seconds: number; drainMs?: number } {
  const written = main.lifecycle?.preStop;
  const marginMs = Math.max(2000, seen.lagMs / 5);
  const script = written?.exec?.command && shellScript(written.exec.command);
  // A hook that does real work, such as asking nginx to quit, stays, and a sleep goes before it.
  const busy = hookSeconds(main) === undefined && !troubles.hookFailed;
  const ownMs = Math.max(0, seen.acceptsMs - troubles.addedSeconds * 1000);
  // Nothing can go before a request. If it is too brief, it goes, and the time that it gave goes with it.
  const works = busy && (written?.exec !== undefined || ownMs >= seen.lagMs + marginMs);
  if (busy && !works)
    reasons.push('The sleep replaces the httpGet hook. Move what that did into the handler of SIGTERM.');
  const keptMs = works ? ownMs : troubles.stoppedEarly.length > 0 ? 0 : seen.acceptsAfterSignalMs;
  const seconds = Math.max(0, Math.ceil((seen.lagMs + marginMs - keptMs) / 1000));
  reasons.push(
    `sleep = lag ${formatSeconds(seen.lagMs)}${seen.lagMeasured ? ' (measured on the ingress)' : ''} + margin ${formatSeconds(marginMs)} ` +
      `− ${formatSeconds(keptMs)} that the pods keep accepting by themselves → ${seconds} s`,
  );
  if (works) {
    const drainMs = seen.exits && seen.exits.ms - troubles.addedSeconds * 1000;
    if (seconds === 0) return { seconds, drainMs };
    const command =
      script === undefined
        ? ['/bin/sh', '-c', `sleep ${seconds}; exec "$@"`, 'sh', ...written!.exec!.command!]
        : written!.exec!.command!.map((word) => (word === script ? `sleep ${seconds}; ${script}` : word));
    return { preStop: { exec: { command } }, seconds, drainMs };
  }
  if (troubles.hookFailed)
    reasons.push('The sleep action replaces a hook that cannot run. It needs Kubernetes 1.30 or later.');
  if (seconds !== standard.hookSeconds)
    reasons.push(`A sleep of ${seconds} s departs from the standard's ${standard.hookSeconds} s (R-SHUT-K8S-X1).`);
  const removed = Object.fromEntries(Object.keys(written ?? {}).map((action) => [action, null]));
  const drainMs = seen.exits?.afterSignalMs;
  if (seconds === 0) return written ? { preStop: null, seconds, drainMs } : { seconds, drainMs };
  return { preStop: { ...removed, sleep: { seconds } }, seconds, drainMs };
}

function capacityFor({ workload, replicas, autoscalers }: Target, reasons: string[]): object {
  const { surgeField } = workloadKinds[workload.object.kind];
  const strategy = { type: 'RollingUpdate', rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } };
  if (surgeField) reasons.push('The rolling update starts a new pod before it stops an old one.');
  if (replicas === 1)
    reasons.push(
      `A second replica serves while the first is lost.${autoscalers.length > 0 ? " Raise the autoscaler's minimum to 2 as well." : ''}`,
    );
  return {
    ...(replicas === 1 && { replicas: 2 }),
    ...(surgeField && { [surgeField]: strategy }),
  };
}
