import { workloadsIn } from '../lint/templates.ts';
import { callsIn } from '../manifests/application/calls.ts';
import { isHook } from '../manifests/application/release.ts';
import { refuseUnrelated } from '../manifests/application/unrelated.ts';
import { cite } from '../manifests/fields.ts';
import { builtInKind, titleOf } from '../manifests/kinds.ts';
import { shortNameOf, workloadNamed } from '../manifests/target/names.ts';
import { autoscalersIn, fewestReplicas, scales } from '../manifests/target/replicas.ts';
import { servicesByWorkload } from '../manifests/target/selectors.ts';
import { isDatastore, mainWorkload, workloadsOf } from '../manifests/target/target.ts';
import type { Manifest, Workload } from '../manifests/types.ts';
import type { ParsedScenario } from '../scenario/schema.ts';
import { InputError } from '../support/errors.ts';
import type { LeftOut } from './prepared.ts';

/** The workloads that a scenario tests, and why it tests no other. */
export function chooseWorkloads(
  scenario: ParsedScenario,
  manifests: Manifest[],
): { tested: Manifest<Workload>[]; leftOut: LeftOut[] } {
  const { workload: names, live, service, manifests: inputs } = scenario.target;
  const unrunnable = workloadsIn(manifests)
    .workloads.filter(
      ({ object }) =>
        !object.kind.endsWith('Job') && (!builtInKind(object) || (object.kind as string) === 'DeploymentConfig'),
    )
    .map((each) => ({
      name: `${titleOf(each.object)} (${cite(each)})`,
      reason: 'which needs a controller that no502 does not have. `no502 watch` can test it where it runs',
    }));
  const refuse = (leftOut: LeftOut[]): never => {
    const lines = leftOut.map(({ name, reason }) => `\n  ${name}, ${reason}.`);
    throw new InputError(
      `The manifests hold no workload that can be tested. To try one all the same, name it with --workload:${lines.join('')}`,
    );
  };
  if (unrunnable.length > 0 && servicesByWorkload(manifests).size === 0) refuse(unrunnable);

  const all = workloadsOf(manifests);
  const named = (live === undefined ? names : [live]).map((name) => workloadNamed(name, all, '--workload'));
  if (named.length > 0) return { tested: [...new Set(named)], leftOut: [] };
  if (all.length === 1 && unrunnable.length === 0) return { tested: all, leftOut: [] };
  if (service !== undefined) return { tested: [mainWorkload(all, manifests, service)], leftOut: [] };
  refuseUnrelated(manifests, callsIn(manifests), inputs);

  const reasons = new Map(all.map((workload) => [workload, whyUndisturbed(workload, scenario, manifests)]));
  const leftOut = [...reasons].flatMap(([workload, reason]) =>
    reason ? { name: shortNameOf(workload, all), reason } : [],
  );
  const tested = all.filter((workload) => !reasons.get(workload));
  if (tested.length === 0) refuse([...unrunnable, ...leftOut]);
  // An outage ends when one workload's readiness has followed it.
  const isForOne = scenario.faults.some(({ type }) => type === 'outage');
  return { tested: isForOne ? [mainWorkload(tested, manifests)] : tested, leftOut: [...unrunnable, ...leftOut] };
}

function whyUndisturbed(
  workload: Manifest<Workload>,
  { target, ledger }: ParsedScenario,
  manifests: Manifest[],
): string | false {
  const { object } = workload;
  const autoscaler = autoscalersIn(manifests).find((each) => scales(each.object, object));
  const services = servicesByWorkload(manifests).get(object) ?? [];
  if (isDatastore(workload, manifests)) return 'which is a datastore, and was left undisturbed';
  if (services.some((each) => each.object.metadata.name === ledger?.service?.split(':')[0]))
    return "which takes the ledger's writes, and was left undisturbed";
  if (isHook(workload)) return 'which is a hook of the chart';
  if (object.spec.paused) return 'which is paused';
  return (target.replicas ?? fewestReplicas(object, autoscaler?.object)) === 0 && 'which has 0 replicas';
}
