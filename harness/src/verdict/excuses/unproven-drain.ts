import { awakeMs } from '../../analysis/reuse.ts';
import { tolerances } from '../../analysis/tolerances.ts';
import type { Excuse } from './excuse.ts';
import { looksLikeRace } from './idle-race.ts';

export const slowerRequestAdvice =
  'Make sure that the server waits for its requests on SIGTERM. A quick request cannot show that, so name one that takes 100 ms or more with --path.';

/** Between a drain and an exit at once: it may be the idle race, or the first sign that nothing is drained. */
export const unprovenDrain: Excuse<'unproven-drain'> = {
  id: 'unproven-drain',
  effect: 'inconclusive',
  because: 'as a pod closed its connections, with nothing to show that it would have finished a request in flight',
  advice: slowerRequestAdvice,
  covers: (analysis) => (incident) => {
    const { failure, shutdown } = incident;
    return (
      shutdown !== undefined &&
      analysis.drains.of(shutdown, failure.port)?.showed === 'nothing' &&
      looksLikeRace(incident, analysis) &&
      awakeMs(failure) <= tolerances.longestRaceMs
    );
  },
};
