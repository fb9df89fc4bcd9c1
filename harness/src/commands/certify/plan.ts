import { deletePod, drainNode, evict, rollback, rollout, scale } from '../../faults/index.ts';
import { runningContainers } from '../../manifests/pods.ts';
import { parseScenario } from '../../scenario/parse.ts';
import type { ParsedScenario } from '../../scenario/schema.ts';
import { stockImages } from '../../support/images.ts';
import { packagePath } from '../../support/package.ts';
import type { PreparedScenario } from '../../run/prepare.ts';
import { rollsByItself, workloadKinds } from '../../workloads/index.ts';

const repeat = 3;
export const rateFactor = 2;

/** The scenarios that certify a workload: the release there and back, and every other graceful fault. */
export function trialsOf({ name, scenario, target, rate }: PreparedScenario): ParsedScenario[] {
  const { kind, spec } = target.workload.object;
  const containers = runningContainers(spec.template.spec);
  const from = (containers.find((container) => container.name === target.serving?.container) ?? containers[0]!).image;
  const to = scenario.faults.find(({ type }) => type === 'rollout')?.endsOn;
  const rolls = rollsByItself(target.workload.object);
  const { onePerNode } = workloadKinds[kind];
  const scales = !onePerNode && !(scenario.target.live && target.autoscalers.length > 0);
  const disruptions = [
    deletePod(),
    evict(),
    scales && scale(),
    rolls && rollback({ image: to }),
    scenario.nodes > 1 && !onePerNode && drainNode(),
  ];
  const common = {
    ...scenario,
    rate: rate && rate * rateFactor,
    repeat: scenario.repeat > 1 ? scenario.repeat : repeat,
    expect: undefined,
  };
  return [
    { ...common, name: `${name}: release`, faults: [rollout({ image: to }), rollout({ image: to && from })] },
    { ...common, name: `${name}: disruptions`, faults: disruptions.filter((fault) => fault !== false) },
  ];
}

/** Whether the trials already do all that the scenario itself would. */
export const isCovered = ({ faults }: ParsedScenario): boolean =>
  faults.every(({ type }) => type === 'rollout' || type === 'deletePod');

/** Two workloads that must fail, on stock images so that they run on any cluster. */
export const controls = ({ agents }: ParsedScenario): ParsedScenario[] =>
  [
    { name: 'control: a 502 is seen', file: 'exits-at-once.yaml', cause: 'routing-lag' },
    { name: 'control: a SIGKILL is seen', file: 'ignores-signal.yaml', cause: 'signal-ignored' },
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
