import type { Write } from '../../wire/outcomes.ts';
import { formatSeconds } from '../support/duration.ts';
import { plural } from '../support/text.ts';
import type { Pod } from '../timeline/pods.ts';
import type { Facts } from '../analysis/facts.ts';
import type { Restart } from '../analysis/restarts.ts';
import { isKill } from '../analysis/shutdowns.ts';
import type { Some } from '../support/lists.ts';

export type Part = 'spec' | 'pod' | { container: string };

/** The line on which the user wrote a field of a part, if they did. */
export const writtenAt = ({ workload }: Facts, part: Part, field: string): string | undefined =>
  workload?.places.fields?.[`${typeof part === 'string' ? part : `containers.${part.container}`}.${field}`];

/** Where a fix goes: the line of `field` if that is written, or else the container's, the pod spec's or the workload spec's. */
export function placeOf(facts: Facts, part: Part, field?: string): string {
  if (!facts.workload) return 'In the manifest';
  const { places } = facts.workload;
  const written = field === undefined ? undefined : writtenAt(facts, part, field);
  if (typeof part === 'string') return `In ${written ?? places[part]}`;
  return `In ${written ?? places.containers[part.container] ?? places.pod}, container "${part.container}"`;
}

export const podsOfAll = (count: number, { shutdowns }: Facts): string =>
  `${count} of ${plural(shutdowns.length, 'pod')}`;

export const times = (count: number): string => (count === 1 ? 'once' : plural(count, 'time'));

/** `Container "app" of web-1 exited with 1 and was restarted 3 times`, for the first pod of these. */
export function restartsText([first, ...others]: Some<Restart>): string {
  const { pod, container, code } = first;
  const count = 1 + others.filter((restart) => restart.pod === pod).length;
  return `Container "${container}" of ${pod.state.name} ${isKill(first) ? 'was killed and' : `exited with ${code} and was`} restarted ${times(count)}`;
}

export function firstWrite({ key, at, pod }: Write, facts: Facts): string {
  const shutdown = facts.shutdownOf(pod);
  const when =
    shutdown &&
    `, sent to ${shutdown.pod.state.name} ${formatSeconds(Math.max(0, shutdown.exitAt - at))} before its exit`;
  return `The first is ${key}${when ?? ''}.`;
}

export function lastWords({ logs }: Pod, container: string | undefined): string {
  const line = logs.findLast((log) => log.container === container && log.line.trim() !== '')?.line.slice(0, 200);
  return line ? ` Its last log line: ${line}` : '';
}

/** The line that names the error, which a stack trace and a runtime's last words would otherwise hide. */
export function errorLine({ logs }: Pod, container: string): string {
  const lines = logs
    .filter((log) => log.container === container && log.line.trim() !== '')
    .map(({ line }) => line.trim());
  const line =
    lines.findLast((each) => /^[\w.$]*(Error|Exception)\b|^(panic|fatal|npm \S+ signal)\b/i.test(each)) ??
    lines.findLast((each) => /error|exception|panic|fatal|fault/i.test(each)) ??
    lines.at(-1);
  return line ? ` Its log says: ${line.slice(0, 200)}` : '';
}
