import type { V1Container } from '@kubernetes/client-node';
import { sum } from '../support/numbers.ts';
import { programName, shellScript, stepsOf } from './shell.ts';

/** How long the preStop hook takes: 0 with none, and undefined when it does more than sleep. */
export function hookSeconds(container: V1Container): number | undefined {
  return sumIfKnown(hookSleeps(container));
}

/** How long the preStop hook takes at the least: its sleeps, without whatever else it does. */
export const hookSleepSeconds = (container: V1Container): number =>
  sum(hookSleeps(container).map((seconds) => seconds ?? 0));

/** How long the preStop hook sleeps while the server still listens: up to a step that tells it to stop. */
export const servingSleepSeconds = (container: V1Container): number =>
  sum(hookSleeps(container, stopsServer).map((seconds) => seconds ?? 0));

/** The usual ways to stop a server, or to close its port, from a hook. */
const stopsServer = (words: string[]): boolean =>
  [
    /^(nginx|openresty) .*-s (quit|stop)/,
    /^(apache2?ctl|httpd|caddy|pumactl|supervisorctl|catalina\.sh|kong|uwsgi|pm2) .*\b(stop|quit|shutdown)\b/,
    /^(p?kill|killall) (-s |-(?=\w))(SIG)?(TERM|QUIT|INT|KILL|15|9|3|2)\b|^(p?kill|killall) [^-]/,
    /^(curl|wget) .*\/(quitquitquit|shutdown)\b/,
  ].some((pattern) => pattern.test([programName(words[0]), ...words.slice(1)].join(' ')));

const sumIfKnown = (parts: (number | undefined)[]): number | undefined =>
  parts.every((part) => part !== undefined) ? sum(parts) : undefined;

/** The seconds of each step of the hook, where they can be told, as far as the step that `ends` it. */
function hookSleeps({ lifecycle, env = [] }: V1Container, ends?: (words: string[]) => boolean): (number | undefined)[] {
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
      /^(if|while|until|for|case)$/.test(words[0]) ||
      operator === '&' ||
      steps[index - 1]?.operator === '||' ||
      ends?.(words),
  );
  const sure = (unsure < 0 ? steps : steps.slice(0, unsure)).map(({ words }) => sleepSeconds(words.map(expand)));
  return unsure < 0 ? sure : [...sure, undefined];
}

const unitSeconds: Record<string, number> = { m: 60, h: 3600, d: 86_400 };

function sleepSeconds(words: string[]): number | undefined {
  const [program, ...args] = /^(exec|env|busybox)$/.test(programName(words[0])) ? words.slice(1) : words;
  if (programName(program) !== 'sleep' || args.length === 0) return undefined;
  const parts = args.map((arg) => {
    const [, amount, unit = ''] = /^(\d+\.?\d*|\.\d+)([smhd]?)$/.exec(arg) ?? [];
    return amount === undefined ? undefined : Number(amount) * (unitSeconds[unit] ?? 1);
  });
  return sumIfKnown(parts);
}
