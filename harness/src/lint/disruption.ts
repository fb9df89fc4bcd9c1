import { placeOf } from '../manifests/fields.ts';
import { resolveShare } from '../manifests/target/replicas.ts';
import { plural } from '../support/text.ts';
import type { Rule } from './types.ts';

export const noDisruptionBudget: Rule = {
  id: 'no-disruption-budget',
  severity: 'warning',
  reason: 'With no PodDisruptionBudget, draining nodes can evict every pod at once.',
  scope: 'stateless',
  *check({ manifest, budgets, replicas = 0 }) {
    // No budget can protect a single pod, and a drain leaves a DaemonSet alone.
    if (budgets.length > 0 || replicas < 2) return;
    yield {
      ...placeOf(manifest),
      message: 'No PodDisruptionBudget selects its pods, so a node drain may evict them all at once.',
      fix: `Add a PodDisruptionBudget with maxUnavailable: 1 and the same selector as this ${manifest.object.kind}`,
    };
  },
};

export const blockingDisruptionBudget: Rule = {
  id: 'disruption-budget-blocks',
  severity: 'warning',
  reason: 'A budget that allows no eviction stalls each node drain, until someone removes the pods by force.',
  scope: 'long-running',
  *check({ budgets, replicas }) {
    if (!replicas) return;
    for (const { manifest, pods } of budgets) {
      const { metadata, spec: { minAvailable, maxUnavailable } = {} } = manifest.object;
      const field = maxUnavailable === undefined ? 'minAvailable' : 'maxUnavailable';
      const share = maxUnavailable ?? minAvailable ?? 0;
      // A budget rounds both percentages up.
      const count = resolveShare(share, pods, Math.ceil);
      if (field === 'maxUnavailable' ? count > 0 : count < pods) continue;
      yield {
        ...placeOf(manifest, ['spec', field]),
        message: `PodDisruptionBudget ${metadata.name} has ${field}: ${share} with ${plural(pods, 'pod')}, so it refuses every eviction.`,
        fix:
          field === 'maxUnavailable'
            ? 'Set maxUnavailable: 1'
            : 'Replace minAvailable with maxUnavailable: 1, or add replicas',
      };
    }
    if (budgets[1]) {
      const names = budgets.slice(0, 2).map(({ manifest }) => manifest.object.metadata.name);
      yield {
        ...placeOf(budgets[1].manifest, ['spec', 'selector']),
        message: `PodDisruptionBudgets ${names.join(' and ')} both select its pods, and Kubernetes evicts no pod that has two.`,
        fix: 'Narrow their selectors until only one matches',
      };
    }
  },
};
