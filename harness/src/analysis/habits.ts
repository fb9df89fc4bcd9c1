import type { Incident } from './incidents.ts';
import type { Analysis } from './index.ts';
import { tolerances } from './tolerances.ts';
import { foundNoEndpoint, wasTurnedAway } from './turned-away.ts';

const symptomOf = ({ failure: { error, status } }: Incident): unknown => (error === 'status' ? status : error);

const isUndisturbed = ({ phase }: Incident): boolean => phase === 'steady' || phase === 'resting';

/**
 * Tells the failures that have nothing to do with starting or stopping: those of undisturbed pods, and those of other
 * pods that undisturbed ones give about as often.
 */
export function habitsOf(analysis: Analysis): (incident: Incident) => boolean {
  const mayBeHabit = ({ failure, phase, shutdown }: Incident): boolean =>
    failure.retry !== 'succeeded' &&
    !foundNoEndpoint(failure, analysis) &&
    (shutdown ? !wasTurnedAway(failure, shutdown) : phase !== 'baseline' && phase !== 'restarting');
  const habits = new Set<unknown>();
  for (const [symptom, alike] of Map.groupBy(analysis.incidents.filter(mayBeHabit), symptomOf)) {
    const steady = alike.filter((incident) => isUndisturbed(incident) && incident.failure.pod).length;
    const disturbed = alike.filter((incident) => !isUndisturbed(incident)).length;
    if (steady * tolerances.habitFactor >= disturbed) habits.add(symptom);
  }
  return (incident) => mayBeHabit(incident) && (isUndisturbed(incident) || habits.has(symptomOf(incident)));
}
