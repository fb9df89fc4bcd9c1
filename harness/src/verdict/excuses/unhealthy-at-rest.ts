import { habitsOf } from '../../analysis/habits.ts';
import { brokenByOthersSince } from '../../analysis/passed-on.ts';
import type { Excuse } from './excuse.ts';

/** A service that fails with nothing disturbed cannot show what a disturbance costs. */
export const unhealthyAtRest: Excuse<'unhealthy-at-rest'> = {
  id: 'unhealthy-at-rest',
  effect: 'inconclusive',
  because: 'as the service also does at rest',
  covers(analysis) {
    const goesOnAtRest =
      analysis.incidents.some(({ phase, failure }) => phase === 'resting' && failure.retry !== 'succeeded') &&
      brokenByOthersSince(analysis) === undefined;
    const isHabit = habitsOf(analysis);
    return (incident) => incident.phase === 'baseline' || (goesOnAtRest && isHabit(incident));
  },
};
