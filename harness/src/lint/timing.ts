import { hookSleepSeconds, servingSleepSeconds } from '../manifests/hooks.ts';
import { graceSecondsOf, runningContainers } from '../manifests/pods.ts';
import { sleepSecondsFor, type Timing } from '../policy/policy.ts';
import type { Subject } from './types.ts';

export const timingOf = ({ pod }: Subject): Timing => ({
  sleepSeconds: new Map(pod.containers.map((container) => [container.name, servingSleepSeconds(container)])),
  graceSeconds: graceSecondsOf(pod),
});

/** The sleep that the policy asks of a workload: none, if it takes no traffic. */
export const wantedSleepSeconds = ({ serving, lagMs }: Subject): number =>
  serving.size > 0 ? sleepSecondsFor(lagMs) : 0;

export const longestSleepSeconds = ({ pod }: Subject): number =>
  Math.max(0, ...runningContainers(pod).map(hookSleepSeconds));
