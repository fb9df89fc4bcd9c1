import type { V1Container, V1PodSpec } from '@kubernetes/client-node';
import { valueAt } from './fields.ts';
import { builtInKind } from './kinds.ts';
import { programName, shellScript, stepsOf } from './shell.ts';
import type { KubeObject, Path } from './types.ts';

const templated = ['Deployment', 'StatefulSet', 'DaemonSet', 'ReplicaSet', 'ReplicationController', 'Job'];

export function podSpecPath(object: KubeObject): Path | undefined {
  const kind = builtInKind(object) ?? '';
  if (kind === 'Pod') return ['spec'];
  if (kind === 'CronJob') return ['spec', 'jobTemplate', 'spec', 'template', 'spec'];
  return templated.includes(kind) ? ['spec', 'template', 'spec'] : undefined;
}

export function podSpecOf(object: KubeObject): V1PodSpec | undefined {
  const path = podSpecPath(object);
  return path && (valueAt(object, path) as V1PodSpec | undefined);
}

/** Init containers first. A patch may have neither list. */
export const containersOf = (spec: Partial<V1PodSpec>): V1Container[] => [
  ...(spec.initContainers ?? []),
  ...(spec.containers ?? []),
];

/** Those that run for as long as the pod does: the ordinary containers, then the native sidecars. */
export const runningContainers = (spec: V1PodSpec): V1Container[] => [
  ...spec.containers,
  ...(spec.initContainers ?? []).filter(({ restartPolicy }) => restartPolicy === 'Always'),
];

export function containerPath(spec: Partial<V1PodSpec>, container: V1Container): Path {
  const index = spec.containers?.indexOf(container) ?? -1;
  return index >= 0 ? ['containers', index] : ['initContainers', spec.initContainers?.indexOf(container) ?? -1];
}

/** How long the preStop hook takes: 0 with none, and undefined when it does more than sleep. */
export function hookSeconds(container: V1Container): number | undefined {
  const sleeps = hookSleeps(container);
  return sleeps.includes(undefined) ? undefined : sum(sleeps);
}

/** How long the preStop hook takes at the least: its sleeps, without whatever else it does. */
export const hookSleepSeconds = (container: V1Container): number => sum(hookSleeps(container));

const sum = (parts: (number | undefined)[]): number => parts.reduce<number>((total, part) => total + (part ?? 0), 0);

/** The seconds of each step of the hook, where they can be told. */
function hookSleeps({ lifecycle, env = [] }: V1Container): (number | undefined)[] {
  const { sleep, exec, httpGet } = lifecycle?.preStop ?? {};
  if (sleep) return [sleep.seconds];
  if (!exec?.command) return httpGet ? [undefined] : [];
  const script = shellScript(exec.command);
  if (script === undefined) return [sleepSeconds(exec.command)];
  const expand = (word: string): string =>
    word
      .replaceAll(/["']/g, '')
      .replace(/^\$\{?(\w+)\}?/, (all, name) => env.findLast((each) => each.name === name)?.value ?? all);
  const steps = stepsOf(script);
  // A sleep under a condition or in the background may not be waited for.
  const unsure = steps.findIndex(
    ({ words, operator }, index) =>
      /^(if|while|until|for|case)$/.test(words[0]!) || operator === '&' || steps[index - 1]?.operator === '||',
  );
  const sure = (unsure < 0 ? steps : steps.slice(0, unsure)).map(({ words }) => sleepSeconds(words.map(expand)));
  return unsure < 0 ? sure : [...sure, undefined];
}

const unitSeconds: Record<string, number> = { '': 1, s: 1, m: 60, h: 3600, d: 86_400 };

function sleepSeconds(words: string[]): number | undefined {
  const [program, ...args] = /^(exec|env|busybox)$/.test(programName(words[0])) ? words.slice(1) : words;
  if (programName(program) !== 'sleep' || args.length === 0) return undefined;
  const parts = args.map((arg) => {
    const [, amount, unit = ''] = /^(\d+\.?\d*|\.\d+)([smhd]?)$/.exec(arg) ?? [];
    return amount === undefined ? undefined : Number(amount) * unitSeconds[unit]!;
  });
  return parts.includes(undefined) ? undefined : sum(parts);
}
