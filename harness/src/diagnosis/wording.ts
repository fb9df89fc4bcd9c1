import type { Write } from '../../wire/outcomes.ts';
import { formatSeconds } from '../support/duration.ts';
import { plural } from '../support/text.ts';
import type { Pod } from '../timeline/pods.ts';
import type { Facts } from '../analysis/facts.ts';
import type { Restart } from '../analysis/restarts.ts';
import { isKill, type Ending, type Shutdown } from '../analysis/shutdowns.ts';

/** Where a fix goes: the container's line, the pod spec's or the workload spec's. */
export function placeOf({ workload }: Facts, part: 'spec' | 'pod' | { container: string }): string {
  if (!workload) return 'In the manifest';
  const { places } = workload;
  if (typeof part === 'string') return `In ${places[part]}`;
  return `In ${places.containers[part.container] ?? places.pod}, container "${part.container}"`;
}

export const podsOfAll = (count: number, { shutdowns }: Facts): string =>
  `${count} of ${plural(shutdowns.length, 'pod')}`;

/** The standard's 10 s, or more if the lag needs it. */
export const sleepSecondsFor = ({ settings }: Facts): number => Math.max(10, Math.ceil(settings.lagMs / 1000) + 2);

export const listsUnreadyFix =
  'Take publishNotReadyAddresses off the Service that carries traffic: it lists a pod before it is ready, and to its end. Peers that need it can have a Service of their own.';

export const times = (count: number): string => (count === 1 ? 'once' : plural(count, 'time'));

/** `Container "app" of web-1 exited with 1 and was restarted 3 times`, for the first pod of these. */
export function restartsText([first, ...others]: [Restart, ...Restart[]]): string {
  const { pod, container, code } = first;
  const count = 1 + others.filter((restart) => restart.pod === pod).length;
  return `Container "${container}" of ${pod.state.name} ${isKill(first) ? 'was killed and' : `exited with ${code} and was`} restarted ${times(count)}`;
}

/** The YAML for a sleep, and for a longer grace period if the sleep would leave too little of it. */
export function sleepFix(
  facts: Facts,
  { deadline, deletedAt, exitAt }: Shutdown,
  ending: Ending,
  seconds: number,
): string {
  const { spec, hookFailure, killed, signalAt } = ending;
  const place = placeOf(facts, { container: spec.name });
  // A hook that does real work, such as telling the server to quit, must stay.
  const works = spec.hook && spec.hook.seconds === undefined && !hookFailure;
  const hook = works
    ? `${place}: have the preStop hook sleep for ${seconds} s before it does anything else${killed ? ', and bound how long the rest can take' : ''}.`
    : `${place}${spec.hook ? ', in place of its hook' : ''}:\n  lifecycle: { preStop: { sleep: { seconds: ${seconds} } } }`;
  const neededMs = seconds * 1000 + Math.max(0, exitAt - signalAt) + 5000;
  if (deadline - deletedAt >= neededMs) return hook;
  return `${hook}\n${placeOf(facts, 'pod')}:\n  terminationGracePeriodSeconds: ${Math.max(60, seconds + 30)}`;
}

export function firstWrite({ key, at, pod }: Write, facts: Facts): string {
  const shutdown = facts.shutdownOf(pod);
  const when =
    shutdown &&
    `, sent to ${shutdown.pod.state.name} ${formatSeconds(Math.max(0, shutdown.exitAt - at))} before its exit`;
  return `The first is ${key}${when ?? ''}.`;
}

const recipes = 'Recipes for Node, Go, Spring Boot, Python and nginx: docs/recipes.md';

const recipeAnchors: [RegExp, string][] = [
  [/spring|temurin|openjdk|java/, 'spring-boot'],
  [/gunicorn|uvicorn|python/, 'python'],
  [/nginx/, 'nginx'],
  [/\bnode\b/, 'node'],
  [/\bgo(lang)?\b/, 'go'],
];

/** The recipe to read. The image and the command choose the link alone, never the cause. */
export function recipeFor({ workload }: Facts): string {
  const anchor = recipeAnchors.find(([pattern]) => pattern.test(workload?.runs ?? ''))?.[1];
  return anchor ? `Recipe: docs/recipes.md#${anchor}` : recipes;
}

export function lastWords(pod: Pod | undefined): string {
  const line = pod?.logs.findLast((log) => log.line.trim() !== '')?.line.slice(0, 200);
  return line ? ` Its last log line: ${line}` : '';
}

/** The line that names the error, which a stack trace and a runtime's last words would otherwise hide. */
export function errorLine({ logs }: Pod, container: string): string {
  const lines = logs
    .filter((log) => log.container === container && log.line.trim() !== '')
    .map(({ line }) => line.trim());
  const line =
    lines.findLast((each) => /^[\w.$]*(Error|Exception)\b|^(panic|fatal)\b/i.test(each)) ??
    lines.findLast((each) => /error|exception|panic|fatal|fault/i.test(each)) ??
    lines.at(-1);
  return line ? ` Its log says: ${line.slice(0, 200)}` : '';
}
