import { suitsBulk } from '../../wire/plan.ts';
import { lagPresets } from '../manifests/lag.ts';
import type { Target } from '../manifests/types.ts';
import { formatSeconds } from '../support/duration.ts';
import { InputError } from '../support/errors.ts';
import { draftForOtherPort, draftRequests, givenRate } from '../traffic/requests.ts';
import { defaultRate } from '../traffic/warm-up.ts';
import type { Assignment } from './assign.ts';
import type { PreparedWorkload } from './prepared.ts';

const defaultLagMs = 4000;
/** What the workloads of an application share. Each request may pass through several, and their pods all start at once. */
const sharedRate = { all: 60, leastEach: 12 };

type Load = Pick<PreparedWorkload, 'requests' | 'rate' | 'mostRate' | 'among' | 'lagMs' | 'lagSource'>;

/** What one of `among` workloads is sent, how fast, and behind which lag. */
export async function prepareLoad(
  { scenario, isBystander }: Omit<Assignment, 'takes'>,
  target: Target,
  among: number,
): Promise<Load> {
  const drafts = await draftRequests(scenario, target);
  const requests = isBystander
    ? [await draftForOtherPort(target, drafts), ...drafts.filter(({ ledger }) => ledger)]
    : drafts;
  if (scenario.load > 0 && !requests.some(suitsBulk))
    throw new InputError(
      '--load needs an HTTP/1.1 GET, POST, PUT, PATCH, DELETE or OPTIONS in the traffic: autocannon sends nothing else.',
    );
  const { lagPreset } = target;
  return {
    requests,
    rate: isBystander ? scenario.rate : givenRate(scenario),
    mostRate: among === 1 ? defaultRate : Math.max(sharedRate.leastEach, Math.round(sharedRate.all / among)),
    among,
    lagMs: scenario.lag ?? (lagPreset ? lagPresets[lagPreset] * 1000 : defaultLagMs),
    lagSource:
      scenario.lag === undefined
        ? lagPreset
          ? `the preset ${lagPreset}, which the manifests imply`
          : 'the default'
        : 'as given',
  };
}

export const lagNotes = ({ lagMs, lagSource }: Load): string[] =>
  lagSource.startsWith('the preset') ? [`The lag of ${formatSeconds(lagMs)} is ${lagSource}.`] : [];
