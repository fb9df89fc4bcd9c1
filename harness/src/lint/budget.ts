import { hookSleepSeconds } from '../manifests/hooks.ts';
import { graceSecondsOf, runningContainers } from '../manifests/pods.ts';
import { parseDuration } from '../support/duration.ts';
import { sum } from '../support/numbers.ts';
import { annotationPrefix, annotationsOf } from './annotations.ts';
import { mostGraceSecondsFor } from '../policy/policy.ts';
import { wantedSleepSeconds } from './timing.ts';
import type { Rule } from './types.ts';

export const budgetAnnotation = 'shutdown-budget';

interface Phase {
  name: string;
  ms: number;
}

/** The phases in `consumer=15s, http=25s`; undefined if any part is not of that form. */
function parsePhases(text: string): Phase[] | undefined {
  const parts = text.split(/[,\n]/).filter((part) => part.trim());
  const phases = parts.flatMap((part) => {
    const [name = '', duration = '', extra] = part.split('=').map((side) => side.trim());
    const ms = parseDuration(duration);
    return name && ms !== undefined && extra === undefined ? { name, ms: Math.round(ms) } : [];
  });
  return phases.length > 0 && phases.length === parts.length ? phases : undefined;
}

const isHook = ({ name }: Phase): boolean => /^pre-?stop$/i.test(name);
const seconds = (ms: number): string => `${ms / 1000} s`;

export const budgetFits: Rule = {
  id: 'R-SHUT-OBS-1',
  severity: 'error',
  reason: 'The hook and every phase of the shutdown together fit in the grace period, and in 60 s.',
  scope: 'pod',
  *check(subject) {
    const { manifest, pod } = subject;
    const mostSeconds = mostGraceSecondsFor(wantedSleepSeconds(subject), subject.policy);
    for (const { name, value, place } of annotationsOf(manifest)) {
      if (name !== budgetAnnotation) continue;
      const declared = parsePhases(value);
      if (!declared) {
        yield {
          ...place,
          message: 'The shutdown budget cannot be read.',
          fix: `Give each phase a name and a duration, as in ${annotationPrefix}${name}: "consumer=15s, http=25s"`,
        };
        continue;
      }
      // A phase named preStop is the hook itself, whose time the manifest cannot always tell.
      const sleeps = runningContainers(pod).map((container) => Math.round(hookSleepSeconds(container) * 1000));
      const hook = { name: 'preStop', ms: Math.max(...sleeps, ...declared.filter(isHook).map(({ ms }) => ms)) };
      const own = declared.filter((phase) => !isHook(phase));
      const phases = hook.ms > 0 ? [hook, ...own] : own;
      const total = sum(phases.map(({ ms }) => ms));
      const limit = Math.min(graceSecondsOf(pod), mostSeconds) * 1000;
      if (total <= limit) continue;
      const terms = phases.map((phase) => `${phase.name} ${seconds(phase.ms)}`).join(' + ');
      const over = total - mostSeconds * 1000;
      yield {
        ...place,
        message: `The shutdown takes ${terms} = ${seconds(total)}, which is ${seconds(total - limit)} over the ${seconds(limit)} allowed.`,
        losesRequests: subject.serving.size > 0 && total > graceSecondsOf(pod) * 1000,
        fix:
          over > 0
            ? `Shrink a phase by ${seconds(over)} or more, with smaller batches for example, and keep the grace period at ${mostSeconds} s`
            : `Set terminationGracePeriodSeconds: ${mostSeconds}, or shrink a phase by ${seconds(total - limit)}`,
      };
    }
  },
};
