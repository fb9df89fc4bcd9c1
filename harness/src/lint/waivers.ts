import { kindNamed } from '../manifests/kinds.ts';
import type { Manifest } from '../manifests/types.ts';
import { annotationPrefix, annotationsOf, type Annotation } from './annotations.ts';
import { budgetAnnotation } from './budget.ts';
import type { Rule, Subject } from './types.ts';

const waives = ({ name }: Annotation, rule: Rule): boolean => name.toLowerCase() === `waive-${rule.id}`.toLowerCase();

/** Why the workload is excused from a rule, if it is. */
export const waiverOf = ({ manifest, policy }: Subject, rule: Rule): string | undefined =>
  annotationsOf(manifest).find((annotation) => waives(annotation, rule) && annotation.value)?.value ??
  policy.waivers.find(({ workload, rules }) => (rules?.includes(rule.id) ?? true) && isNamed(manifest, workload))
    ?.reason;

function isNamed({ object: { kind, metadata }, nameInBase, standsFor = kind }: Manifest, given: string): boolean {
  const [name = '', type = '*', namespace = '*'] = given.split('/').reverse();
  const fits = (pattern: string, text = ''): boolean =>
    new RegExp(
      `^${pattern
        .split('*')
        .map((part) => RegExp.escape(part))
        .join('.*')}$`,
      'i',
    ).test(text);
  return (
    (fits(name, metadata.name) || fits(name, nameInBase)) &&
    fits(kindNamed(type) ?? type, standsFor) &&
    fits(namespace, metadata.namespace)
  );
}

export const badAnnotation = (rules: Rule[]): Rule => ({
  id: 'bad-annotation',
  severity: 'warning',
  reason: 'A misspelt annotation, or a waiver with no reason, has no effect.',
  scope: 'pod',
  *check({ manifest }) {
    for (const annotation of annotationsOf(manifest)) {
      const { name, value, place } = annotation;
      const key = annotationPrefix + name;
      if (rules.some((rule) => waives(annotation, rule))) {
        if (!value)
          yield {
            ...place,
            message: `${key} gives no reason, so it waives nothing.`,
            fix: 'Write the reason as its value',
          };
      } else if (name.startsWith('waive')) {
        const fix = `Use a rule's full id, as in ${annotationPrefix}waive-R-SHUT-K8S-X1`;
        yield { ...place, message: `${key} names no rule.`, fix };
      } else if (name !== budgetAnnotation && /budget|shutdown/i.test(name)) {
        yield { ...place, message: `${key} is not read.`, fix: `Name it ${annotationPrefix}${budgetAnnotation}` };
      }
    }
  },
});
