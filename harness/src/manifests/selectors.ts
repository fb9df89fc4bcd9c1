import type { V1LabelSelector } from '@kubernetes/client-node';
import { sameNamespace } from './kinds.ts';
import type { Service, Workload } from './types.ts';

export function selectsPods(selector: V1LabelSelector, workload: Workload): boolean {
  const labels = workload.spec.template.metadata?.labels ?? {};
  return (
    Object.entries(selector.matchLabels ?? {}).every(([key, value]) => labels[key] === value) &&
    (selector.matchExpressions ?? []).every(({ key, operator, values = [] }) => {
      const holds = Object.hasOwn(labels, key) && (operator.includes('Exist') || values.includes(labels[key]!));
      return operator === 'In' || operator === 'Exists' ? holds : !holds;
    })
  );
}

/** Unlike a label selector, a Service's empty selector selects nothing. */
export function serviceSelects(service: Service, workload: Workload): boolean {
  const { selector, type } = service.spec ?? {};
  if (!selector || type === 'ExternalName' || !sameNamespace(service, workload)) return false;
  const labels = workload.spec.template.metadata?.labels ?? {};
  const keys = Object.keys(selector);
  return keys.length > 0 && keys.every((key) => labels[key] === selector[key]);
}
