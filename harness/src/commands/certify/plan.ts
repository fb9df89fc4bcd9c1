import type { Fault } from '../../faults/fault.ts';
import { deletePod, downgrade, drainNode, evict, rollback, rollout, scale, upgrade } from '../../faults/index.ts';
import type { Change } from '../../manifests/edit/change.ts';
import { runningContainers } from '../../manifests/pods.ts';
import type { ClusterPool } from '../../run/cluster-pool.ts';
import { prepareChanged } from '../../run/prepare-again.ts';
import { prepareScenario, withChanges } from '../../run/prepare.ts';
import type { PreparedScenario, PreparedWorkload } from '../../run/prepared.ts';
import { parseScenario } from '../../scenario/parse.ts';
import type { ParsedScenario } from '../../scenario/schema.ts';
import { stockImages } from '../../support/images.ts';
import { packagePath } from '../../support/package.ts';
import { rollsByItself, workloadKinds } from '../../workloads/index.ts';

const repeat = 3;
const rateFactor = 2;

const servingContainer = ({ target }: PreparedWorkload) =>
  runningContainers(target.workload.object.spec.template.spec).find(({ name }) =>
    [undefined, name].includes(target.serving?.container),
  );

/** The new image of a scenario whose release is only that, with the workload that takes it and the image that it had. */
export function imageRelease({ scenario, workloads }: PreparedScenario) {
  const to = scenario.faults.find(({ type, endsOn }) => type === 'rollout' && endsOn)?.endsOn;
  const workload = workloads.find(({ takes }) => to && takes.includes(to));
  const from = workload && servingContainer(workload)?.image;
  return to && workload && from ? { to, from, workload } : undefined;
}

/** Prepares a scenario so that every pod of it is one of the release, from the start. */
export function onRelease(
  prepared: PreparedScenario,
  scenario: ParsedScenario,
  image: string | undefined,
  clusters: ClusterPool,
): Promise<PreparedScenario> {
  const workload = imageRelease(prepared)?.workload ?? prepared.workloads[0];
  const changes: Change[] = image
    ? [{ type: 'fields', container: servingContainer(workload)?.name, fields: { image } }]
    : [];
  const faults = scenario.faults.flatMap((fault) =>
    fault.type === 'upgrade' ? rollout() : fault.type === 'downgrade' ? [] : fault,
  );
  // A swap may be for an image that only the old version has.
  const remaining = JSON.stringify([
    withChanges(new Map([[workload.label, changes]]), prepared.written).map(({ object }) => object),
    faults,
  ]);
  const images = Object.entries(scenario.target.images).filter(
    ([name]) => remaining.includes(`"${name}"`) || scenario.target.with.length > 0,
  );
  const target = { ...scenario.target, from: [], fromValues: [], fromSet: [], images: Object.fromEntries(images) };
  return prepareChanged(new Map([[workload.label, changes]]), prepared, { ...scenario, target, faults }, clusters);
}

/** The runs that certify an application: the release there and back, and every other graceful fault on the release alone. */
export async function trialsOf(prepared: PreparedScenario, clusters: ClusterPool): Promise<PreparedScenario[]> {
  const { scenario, workloads, release } = prepared;
  const image = imageRelease(prepared);
  function where(
    suits: (workload: PreparedWorkload) => boolean,
    make: (options: { workload?: string[] }) => Fault,
  ): Fault[] {
    const labels = workloads.filter(suits).map(({ label }) => label);
    return labels.length === 0 ? [] : [make({ workload: labels.length < workloads.length ? labels : undefined })];
  }
  const moves = ({ target }: PreparedWorkload): boolean => !workloadKinds[target.workload.object.kind].onePerNode;
  const trial = (name: string, faults: Fault[]): ParsedScenario => ({
    ...scenario,
    name: workloads.length > 1 && !scenario.name ? name : `${prepared.name}: ${name}`,
    faults,
    repeat: scenario.repeat > 1 ? scenario.repeat : repeat,
    expect: undefined,
  });
  const thereAndBack = release
    ? [upgrade(), downgrade()]
    : [rollout({ image: image?.to }), rollout({ image: image?.from })];
  const losses = [deletePod(), evict(), ...where((each) => scenario.nodes > 1 && moves(each), drainNode)];
  const changes = [
    ...where((each) => moves(each) && !(scenario.target.live && each.target.autoscalers.length > 0), scale),
    ...where(({ target }) => rollsByItself(target.workload.object), rollback),
  ];
  const trials = [
    await prepareScenario(trial('release', thereAndBack), clusters),
    await onRelease(prepared, trial('disruptions', [...losses, ...changes]), image?.to, clusters),
  ];
  for (const workload of trials.flatMap((each) => each.workloads)) {
    workload.rate &&= workload.rate * rateFactor;
    workload.mostRate *= rateFactor;
  }
  return trials;
}

/** Whether the trials already do all that the scenario itself would. */
export const isCovered = ({ faults }: ParsedScenario): boolean =>
  faults.every(({ type }) => type === 'rollout' || type === 'deletePod' || type === 'upgrade');

/** Three workloads that must fail, on stock images so that they run on any cluster. */
export const controls = ({ agents }: ParsedScenario): ParsedScenario[] =>
  [
    { name: 'control: a 502 is seen', file: 'exits-at-once.yaml', cause: 'routing-lag' },
    { name: 'control: a SIGKILL is seen', file: 'ignores-signal.yaml', cause: 'signal-ignored' },
    { name: 'control: a cut request is seen', file: 'cuts-requests.yaml', cause: 'requests-cut' },
  ].map(({ name, file, cause }) => {
    const target = {
      manifests: [packagePath('k8s/controls', file)],
      images: agents.image ? { [stockImages.node]: agents.image } : {},
    };
    return parseScenario({
      name,
      target,
      agents: { ...agents, count: 1 },
      faults: ['deletePod'],
      lag: '2s',
      rate: 90,
      ease: true,
      expect: { cause },
    });
  });
