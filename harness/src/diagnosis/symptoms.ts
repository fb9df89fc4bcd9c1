import { isCurrent, type Pod } from '../timeline/pods.ts';
import type { Facts } from '../analysis/facts.ts';
import { restartsOf } from '../analysis/restarts.ts';
import { errorLine, lastWords } from './wording.ts';

/** What a pod that is not ready has shown of why. */
export function symptomsOf(pod: Pod | undefined): string {
  if (!pod) return '';
  const crash = restartsOf(pod).at(-1);
  const probe = pod.events.findLast(({ reason }) => reason === 'Unhealthy');
  const symptom = crash
    ? `exited with ${crash.code} (${crash.reason})`
    : probe
      ? `says: ${probe.message}`
      : 'is not ready';
  // Of several containers, only a failed probe tells which one's log matters.
  const container = probe?.container ?? (pod.specs.length === 1 ? pod.specs[0]?.name : undefined);
  return ` ${pod.state.name} ${symptom.replace(/\.?\s*$/, '.')}${crash ? errorLine(pod, crash.container) : lastWords(pod, container)}`;
}

export const unreadyPods = ({ timeline }: Facts): Pod[] =>
  timeline.pods.all().filter((pod) => isCurrent(pod) && !pod.state.ready);
