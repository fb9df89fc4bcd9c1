import type { Change } from '../manifests/edit/change.ts';
import { resolveShare } from '../manifests/target/replicas.ts';
import type { Strategy } from '../manifests/types.ts';
import type { PolicyTimes } from '../timeline/entries.ts';
import { manyReplicas, standard, standardDrainSeconds } from './standard.ts';

/** By how much a sleep outlasts the lag, and a grace period the shutdown. */
export const marginSeconds = { sleep: 2, grace: 5 };

/** How long a pod may take to start, once no502 has given it a startup probe. */
export const startSeconds = 300;

/** The policy's sleep, or more if the lag needs it. */
export const sleepSecondsFor = (lagMs: number, policy: PolicyTimes = standard): number =>
  Math.max(policy.sleepSeconds, Math.ceil(lagMs / 1000) + marginSeconds.sleep);

/** The standard's timeout for the drain, or as much of it as the policy's grace period holds. */
export const drainSecondsOf = ({ graceSeconds, sleepSeconds }: PolicyTimes = standard): number =>
  Math.min(standardDrainSeconds, graceSeconds - sleepSeconds - marginSeconds.grace);

/** The policy's grace period, or more if the sleep leaves too little for the drain or for a measured shutdown. */
export const graceSecondsFor = (sleepSeconds: number, policy: PolicyTimes = standard, shutdownMs = 0): number =>
  Math.max(
    policy.graceSeconds,
    Math.ceil(sleepSeconds + Math.max(drainSecondsOf(policy), shutdownMs / 1000 + marginSeconds.grace)),
  );

/** The longest grace period that leaves no more time after the sleep than the policy does. */
export const mostGraceSecondsFor = (sleepSeconds: number, policy: PolicyTimes = standard): number =>
  policy.graceSeconds + Math.max(0, Math.ceil(sleepSeconds) - policy.sleepSeconds);

/** A rollout that starts a new pod before it stops an old one. A `written` surge that is wide enough stays. */
export function surgeStrategy(replicas = 1, written: number | string = 0): Strategy {
  const least = replicas >= manyReplicas ? '25%' : 1;
  const pods = (share: number | string): number => resolveShare(share, replicas || 1, Math.ceil);
  return {
    type: 'RollingUpdate',
    rollingUpdate: { maxSurge: pods(written) >= pods(least) ? written : least, maxUnavailable: 0 },
  };
}

/** How a pod's shutdown is timed today. */
export interface Timing {
  /** Of each ordinary container, by name. */
  sleepSeconds: Map<string, number>;
  graceSeconds: number;
  /** From SIGTERM to the exit, if that was measured. */
  shutdownMs?: number;
}

/** Lengthens some containers' sleeps, and with them whatever would otherwise be left too short. */
export function lengthenSleeps(
  { sleepSeconds, graceSeconds, shutdownMs }: Timing,
  wanted: Map<string, number>,
  policy: PolicyTimes = standard,
): Change[] {
  const after = new Map(sleepSeconds);
  for (const [container, seconds] of wanted) {
    const before = sleepSeconds.get(container) ?? 0;
    after.set(container, Math.max(before, seconds));
    // A container that was made to wait for this one must go on doing so.
    for (const [other, its] of sleepSeconds) {
      if (!wanted.has(other) && its > 0 && its >= before)
        after.set(other, Math.max(after.get(other) ?? its, Math.ceil(its + seconds - before)));
    }
  }
  const [longestBefore, longest] = [Math.max(0, ...sleepSeconds.values()), Math.max(0, ...after.values())];
  // A grace period above the policy's was chosen for some slow work, which keeps the time that it had.
  const kept =
    graceSeconds > mostGraceSecondsFor(longestBefore, policy) ? Math.ceil(graceSeconds + longest - longestBefore) : 0;
  const grace = Math.max(graceSecondsFor(longest, policy, shutdownMs), kept);
  return [
    ...[...new Set([...wanted.keys(), ...after.keys()])]
      .map((container) => ({ type: 'sleep' as const, container, seconds: after.get(container) ?? 0 }))
      .filter(({ container, seconds }) => seconds > (sleepSeconds.get(container) ?? 0)),
    ...(grace > graceSeconds ? [{ type: 'grace' as const, seconds: grace }] : []),
  ];
}
