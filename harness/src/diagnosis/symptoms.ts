import { isCurrent, type Pod } from '../timeline/pods.ts';
import type { Facts } from '../analysis/facts.ts';
import { restartsOf } from '../analysis/restarts.ts';
import { errorLine, lastWords } from './wording.ts';

/** What a pod that is not ready has shown of why. */
export function symptomsOf(pod: Pod | undefined): string {
  if (!pod) return '';
  const crash = restartsOf(pod).at(-1);
  const probe = pod.events.findLast(({ reason }) => reason === 'Unhealthy')?.message;
  const symptom = crash ? `exited with ${crash.code} (${crash.reason})` : probe ? `says: ${probe}` : 'is not ready';
  return ` ${pod.state.name} ${symptom.replace(/\.?\s*$/, '.')}${crash ? errorLine(pod, crash.container) : lastWords(pod)}`;
}

export const unreadyPods = ({ timeline }: Facts): Pod[] =>
  timeline.pods.all().filter((pod) => isCurrent(pod) && !pod.state.ready);
