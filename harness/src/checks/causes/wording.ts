import { plural } from '../../support/text.ts';
import type { Pod } from '../../timeline/pods.ts';
import type { Facts } from '../facts.ts';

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

export const sleepYaml = (seconds: number): string => `  lifecycle: { preStop: { sleep: { seconds: ${seconds} } } }`;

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

export const largest = (values: Iterable<number>): number =>
  Iterator.from(values).reduce((most, each) => Math.max(most, each), -Infinity);
export const smallest = (values: Iterable<number>): number =>
  Iterator.from(values).reduce((least, each) => Math.min(least, each), Infinity);
