import { cite } from '../manifests/fields.ts';
import { missingReferences } from '../manifests/references.ts';
import type { Manifest, Target } from '../manifests/types.ts';
import type { ParsedScenario } from '../scenario/schema.ts';
import { InputError } from '../support/errors.ts';
import type { ClusterPool } from './cluster-pool.ts';

/** Refuses, before any cluster starts, what no run could test. */
export function refuseUntestable(
  { faults, ledger }: ParsedScenario,
  { workload, replicas, service }: Target,
  clusters: ClusterPool,
): void {
  const { kind, metadata, spec } = workload.object;
  if (replicas === 0)
    throw new InputError(
      `${cite(workload, ['spec', 'replicas'])}: ${kind} ${metadata.name} has 0 replicas. Give it some with --replicas.`,
    );
  if (spec.paused)
    throw new InputError(
      `${cite(workload, ['spec', 'paused'])}: ${kind} ${metadata.name} is paused, so it cannot roll out.`,
    );
  if (ledger && !service) throw new InputError(`A ledger needs a Service, and none selects ${metadata.name}.`);
  const shared = clusters.context && faults.find(({ ownClusterOnly }) => ownClusterOnly);
  if (shared)
    throw new InputError(
      `The fault "${shared.name}" changes what others share, so it runs only on no502's own cluster. Leave --context out.`,
    );
}

export function refuseMissing(manifests: Manifest[]): void {
  const missing = missingReferences(manifests).map(
    ({ file, line, kind, name }) => `${file}:${line}: the ${kind} "${name}" is not in the manifests.`,
  );
  if (missing.length > 0) throw new InputError(`${missing.join('\n')}\nAdd what is missing with --with FILE.`);
}
