import type { Fault } from '../faults/fault.ts';
import { runningContainers } from '../manifests/pods.ts';
import { fits, labelOf, workloadNamed } from '../manifests/target/names.ts';
import { frontWorkloads, mainWorkload, workloadsOf } from '../manifests/target/target.ts';
import type { Manifest, Workload } from '../manifests/types.ts';
import type { ParsedScenario } from '../scenario/schema.ts';
import { InputError } from '../support/errors.ts';
import { repositoryOf } from '../support/images.ts';

type Tested = Manifest<Workload>;

/** A scenario as it holds for one of its workloads. */
export interface Assignment {
  scenario: ParsedScenario;
  /** Its traffic was not written for it. It gets a GET, on the user's path if it knows that. */
  isBystander: boolean;
  takes: string[];
}

/** The faults, with their workloads' names as labels. */
export function labelFaults(faults: Fault[], tested: Tested[], manifests: Manifest[]): Fault[] {
  const all = workloadsOf(manifests);
  function labelled(name: string, fault: Fault): string {
    const workload = workloadNamed(name, all, `The workload of the fault "${fault.name}",`);
    if (tested.includes(workload)) return labelOf(workload, all);
    throw new InputError(
      `The fault "${fault.name}" names ${name}, which this run does not test. Add it to --workload.`,
    );
  }
  return faults.map((fault) => ({ ...fault, workloads: fault.workloads?.map((name) => labelled(name, fault)) }));
}

/** Deals out to each workload what the scenario says. A setting that suits only one goes to the main one. */
export function assign(
  scenario: ParsedScenario,
  tested: Tested[],
  manifests: Manifest[],
): (workload: Tested) => Assignment {
  const all = workloadsOf(manifests);
  const { target, traffic, url, load, ledger, expect, login } = scenario;
  const { patch, port, https, metricsPort } = target;
  const needsMain =
    [patch, port, https, metricsPort, url, load || undefined, ledger, expect].some(
      (setting) => setting !== undefined,
    ) ||
    (login && !login.service && !login.url);
  const main = needsMain ? mainWorkload(tested, manifests, target.service) : undefined;
  const front = frontWorkloads(tested, manifests, target.service);
  const byWorkload = Map.groupBy(
    traffic.filter(
      ({ workload }) => !(workload && scenario.mayNameAbsentWorkloads) || all.some((each) => fits(each, workload)),
    ),
    ({ workload }) => workload && workloadNamed(workload, all, 'The workload of a request,'),
  );
  const general = byWorkload.get(undefined) ?? [{ headers: {} }];
  const onlyNamesPaths = general.every(({ path: _path, headers: _headers, weight: _weight, ...others }) =>
    Object.values(others).every((value) => value === undefined),
  );

  function takerOf(image: string, { workloads }: Fault): Tested {
    const aimedAt = tested.filter((each) => workloads?.includes(labelOf(each, all)) ?? true);
    const runs = ({ object }: Tested): boolean =>
      runningContainers(object.spec.template.spec).some(
        (each) => repositoryOf(each.image ?? '') === repositoryOf(image),
      );
    return mainWorkload(aimedAt.some(runs) ? aimedAt.filter(runs) : aimedAt, manifests, target.service);
  }

  return (workload) => {
    const own = byWorkload.get(workload);
    const forOthers = {
      target: { ...target, patch: undefined, port: undefined, https: undefined, metricsPort: undefined },
      url: undefined,
      load: 0,
      ledger: undefined,
      expect: undefined,
      login: login?.service || login?.url ? login : undefined,
    };
    return {
      scenario: { ...scenario, traffic: own ?? general, ...(main && workload !== main && forOthers) },
      isBystander: !own && tested.length > 1 && (!front.includes(workload) || (front.length > 1 && onlyNamesPaths)),
      takes: scenario.faults.flatMap((fault) =>
        (fault.images ?? []).filter((image) => takerOf(image, fault) === workload),
      ),
    };
  };
}
