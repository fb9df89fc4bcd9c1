import { plural } from '../../support/text.ts';
import type { AxisData } from './data.ts';
import type { Shown } from './shown.ts';

/** The faults of workloads that ran together. One that spared some of them says whom it acted on. */
export function faultsOf(workloads: Shown[], endsAt: number): AxisData['faults'] {
  // Each workload records every fault of the run for as long as it takes part.
  const records = workloads.map(({ result, findings }) => ({
    workload: result.name,
    own: findings.timeline.all('fault'),
  }));
  const faults = records.toSorted((one, other) => other.own.length - one.own.length)[0]?.own ?? [];
  return faults.map(({ name, at }, index) => {
    const present = records.filter(({ own }) => index < own.length);
    const targets = present.filter(({ own }) => !own[index]?.elsewhere).map(({ workload }) => workload);
    const whom = targets.length > 2 ? plural(targets.length, 'workload') : targets.join(' and ') || 'another workload';
    return {
      name: targets.length < present.length ? `${name} of ${whom}` : name,
      from: at,
      to: faults[index + 1]?.at ?? endsAt,
    };
  });
}
