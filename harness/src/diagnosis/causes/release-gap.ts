import { summarize } from '../../analysis/requests.ts';
import { plural } from '../../support/text.ts';
import type { Entry } from '../../timeline/entries.ts';
import type { Explainer } from '../cause.ts';
import { releaseGapOf } from '../release-gap.ts';

function fixFor({ object, how, fields = [] }: Entry<'released'>): string {
  const changed = (name: string): boolean =>
    object.startsWith('Service ') && fields.some((field) => field.includes(name));
  if (how === 'removed') return `keep ${object} for one more release, and remove it once no pod uses it.`;
  if (how === 'hook')
    return 'the hook runs while the old pods still serve, so have it only add what the new ones need. Remove or rename what the old ones use in a later release.';
  if (changed('selector'))
    return 'change the selector only once the pods that it will select are ready, or keep one that matches the old pods and the new.';
  if (changed('targetPort'))
    return "set targetPort to the name of the container's port, and give the port that name in both versions. Kubernetes then finds the number in each pod.";
  if (changed('ports')) return 'keep the old port beside the new one for one more release.';
  return `old pods meet the new ${object} during the rollout, so keep it working for them for one more release. Settings that only new pods can use belong in an object with a new name.`;
}

export const releaseGap: Explainer = (findings) => {
  const [blamed, gap] = [findings.blames['release-gap'], releaseGapOf(findings)];
  if (!blamed || !gap) return undefined;
  const { object, how, fields, place } = gap.change;
  const what =
    how === 'hook'
      ? `ran the hook ${object}`
      : `${how} ${fields?.length ? `${fields.slice(0, 3).join(', ')} of ` : ''}${object}`;
  return {
    evidence: `The release ${what} before the pods were ready for it, and ${plural(blamed.failures.length, 'request')} failed (${summarize(blamed.failures)}).`,
    fix: `In ${place ?? 'the deploy'}: ${fixFor(gap.change)}`,
  };
};
