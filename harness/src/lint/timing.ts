import { hookSleepSeconds, servingSleepSeconds } from '../manifests/hooks.ts';
import { graceSecondsOf, runningContainers } from '../manifests/pods.ts';
import { sleepSecondsFor, type Timing } from '../policy/policy.ts';
import { standard } from '../policy/standard.ts';
import type { Subject } from './types.ts';

export const timingOf = ({ pod }: Subject): Timing => ({
  sleepSeconds: new Map(pod.containers.map((container) => [container.name, servingSleepSeconds(container)])),
  graceSeconds: graceSecondsOf(pod),
});

/** The sleep that the policy asks of a workload: none, if it takes no traffic. */
export const wantedSleepSeconds = ({ serving, lagMs, policy }: Subject): number =>
  serving.size > 0 ? sleepSecondsFor(lagMs, policy) : 0;

/** Who asks for `seconds` of sleep or of grace, as a message says it. */
export function askerOf(field: 'sleepSeconds' | 'graceSeconds', seconds: number, { policy, lagMs }: Subject): string {
  if (seconds > policy[field]) return `a routing lag of ${lagMs / 1000} s`;
  return policy[field] === standard[field] ? 'the standard' : 'your policy';
}

export const longestSleepSeconds = ({ pod }: Subject): number =>
  Math.max(0, ...runningContainers(pod).map(hookSleepSeconds));
