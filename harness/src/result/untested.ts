import { dialPods } from '../../wire/routes.ts';
import type { Analysis } from '../analysis/index.ts';
import { isGraceful } from '../analysis/shutdowns.ts';
import { hasGateway } from '../verdict/obligations/routing.ts';
import type { Untested } from './result.ts';

/** What a run did not test. */
export function untestedIn(analysis: Analysis, isDrainProven: boolean): Untested[] {
  const { timeline, workload, isLoaded } = analysis;
  const texts: [Untested['id'], string | false | undefined][] = [
    ['shutdown', wasLeftAlone(analysis) && 'its own shutdown. No fault stopped a pod of it, so it was only measured.'],
    [
      'requests',
      !isLoaded &&
        `requests, routing and the drain. ${whyNoTraffic(analysis)}, so it was judged on its exits${timeline.last('ledger') ? ' and the ledger' : ' alone'}.`,
    ],
    ['drain', isLoaded && !isDrainProven && !wasLeftAlone(analysis) && `the drain. ${whyNoDrain(analysis)}`],
    [
      'routing',
      workload?.hasService &&
        !hasGateway(analysis) &&
        'the routing lag. --routes left the gateway out, so only the lag that the chosen routes really had was met.',
    ],
    ...timeline.all('portLeftOut').map(({ name, reason }): ['port', string] => ['port', `port ${name}, ${reason}.`]),
    ['work', uncheckedWork(analysis)],
    [
      'strategy',
      workload?.standsFor &&
        `the strategy of the ${workload.standsFor}. Its pods ran as a Deployment. \`no502 watch\` can test the real one.`,
    ],
    ...timeline
      .all('workloadLeftOut')
      .map(({ name, reason }): ['workload', string] => ['workload', `${name}, ${reason}.`]),
  ];
  return texts.flatMap(([id, text]) => (text ? { id, text } : []));
}

const wasLeftAlone = ({ shutdowns, neighbours }: Analysis): boolean => neighbours.length > 0 && shutdowns.length === 0;

function whyNoTraffic({ workload }: Analysis): string {
  if (workload?.isAdded) return 'The release adds it';
  return workload?.exitsOnly ? 'No traffic was asked for' : `No Service selects ${workload?.name ?? 'the workload'}`;
}

function whyNoDrain({ shutdowns, load, isAimed }: Analysis): string {
  if (!shutdowns.some(isGraceful)) return 'No pod that had served was stopped gracefully.';
  return isAimed && load?.ports.every(({ routes }) => !dialPods(routes))
    ? 'No pod was dialled, so nothing shows when its port closed, or that a request was in flight at its signal.'
    : 'No request could be kept in flight through every shutdown: name a slower one with --path.';
}

function uncheckedWork({ timeline, workload, isLoaded }: Analysis): string | false {
  const ledger = timeline.last('ledger');
  if (!ledger)
    return isLoaded
      ? 'writes and background jobs. No ledger checked that they were kept.'
      : 'jobs that were under way at the signal. No ledger checked that they were finished.';
  const atOncePerPod = ledger.jobs
    ? (ledger.jobs.rate * ledger.jobs.restMs) / 1000 / (workload?.replicas ?? 1)
    : Infinity;
  return (
    atOncePerPod < 2 &&
    'jobs that were under way at the signal. They end so soon that there may have been none: write slower ones, or more a second.'
  );
}
