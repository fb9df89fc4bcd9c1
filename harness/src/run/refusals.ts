import { cite } from '../manifests/fields.ts';
import { titleOf } from '../manifests/kinds.ts';
import { missingReferences } from '../manifests/references.ts';
import { servicesByWorkload, servicesSelectingNothing } from '../manifests/target/selectors.ts';
import type { Manifest, Target } from '../manifests/types.ts';
import type { ParsedScenario } from '../scenario/schema.ts';
import { InputError } from '../support/errors.ts';
import { askForLess } from '../traffic/warm-up.ts';
import type { ClusterPool } from './cluster-pool.ts';

const namesRequest = ({ traffic, url, load }: ParsedScenario): boolean =>
  url !== undefined ||
  load > 0 ||
  traffic.some(
    ({ headers, ...fields }) =>
      Object.keys(headers).length > 0 || Object.values(fields).some((value) => value !== undefined),
  );

/** A misspelt selector would leave the workload with no traffic, and pass it. */
export function refuseEmptyServices(
  { exitsOnly, target: options }: ParsedScenario,
  target: Target,
  all: Manifest[],
): void {
  const unserved = [...servicesByWorkload(all).values()].some(({ length }) => length === 0);
  // Beside a workload that has its Service, one that selects nothing is for a part that is switched off.
  if (exitsOnly || options.live || (target.servesUsers && (options.workload !== undefined || !unserved))) return;
  const [empty] = servicesSelectingNothing(all);
  if (!empty) return;
  const pairs = (labels = {}): string =>
    Object.entries(labels)
      .map((pair) => pair.join('='))
      .join(', ');
  const { object } = target.workload;
  throw new InputError(
    `${cite(empty, ['spec', 'selector'])}: the selector of ${titleOf(empty.object)} (${pairs(empty.object.spec?.selector)}) ` +
      `selects no pod, so no request would reach one. The pods of ${titleOf(object)} have ${pairs(object.spec.template.metadata?.labels)}. ` +
      `Mend the selector. ${target.servesUsers ? 'If that Service is not meant for these manifests, choose a workload with --workload.' : askForLess}`,
  );
}

/** Refuses, before any cluster starts, what no run could test. */
export function refuseUntestable(
  scenario: ParsedScenario,
  { workload, replicas, service }: Target,
  clusters: ClusterPool,
): void {
  const { faults, ledger, exitsOnly } = scenario;
  const { kind, metadata, spec } = workload.object;
  if (replicas === 0)
    throw new InputError(
      `${cite(workload, ['spec', 'replicas'])}: ${kind} ${metadata.name} has 0 replicas. Give it some with --replicas.`,
    );
  if (spec.paused)
    throw new InputError(
      `${cite(workload, ['spec', 'paused'])}: ${kind} ${metadata.name} is paused, so it cannot roll out.`,
    );
  if (ledger && exitsOnly) throw new InputError('A ledger needs traffic. Leave --exits-only out.');
  if (ledger && !service) throw new InputError(`A ledger needs a Service, and none selects ${metadata.name}.`);
  if (!service && !exitsOnly && namesRequest(scenario))
    throw new InputError(
      `${cite(workload)}: no Service selects ${kind} ${metadata.name}, so the request that you named cannot be sent. ` +
        `Add its Service to the manifests. ${askForLess}`,
    );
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
