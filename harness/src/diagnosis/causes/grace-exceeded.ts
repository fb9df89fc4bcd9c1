import { details } from '../../../wire/outcomes.ts';
import { formatSeconds } from '../../support/duration.ts';
import type { Explainer, Findings } from '../cause.ts';
import { killsReadAs } from '../kills.ts';
import { placeOf, recipeFor, sleepFix, sleepSecondsFor } from '../wording.ts';

function firstStep({ isLoaded, timeline }: Findings): string {
  if (timeline.all('failed').some(({ detail }) => detail === details.missingGoodbye))
    return 'end the open streams, which closing the server waits for and never ends';
  return isLoaded ? 'answer with "Connection: close" once it starts' : 'stop taking new work';
}

export const graceExceeded: Explainer = (findings) => [
  ...killsReadAs('hook', findings).map(({ shutdown, ending, atDeadline }) => ({
    evidence: `${atDeadline}. Its preStop hook (${ending.spec.hook?.action}) used that up, which left about 2 s for the shutdown.`,
    fix: `The grace period includes the hook. ${sleepFix(findings, shutdown, ending, sleepSecondsFor(findings))}`,
  })),
  ...killsReadAs('slow', findings).map(({ shutdown, ending, atDeadline, sign }) => ({
    evidence: `${atDeadline}: ${sign}.`,
    fix:
      `End the shutdown within the ${formatSeconds(shutdown.deadline - ending.signalAt)} that it has from SIGTERM: ` +
      `${firstStep(findings)}, ` +
      `give each phase a timeout, and then exit. ${placeOf(findings, 'pod')}, raise terminationGracePeriodSeconds only if the work needs longer.\n${recipeFor(findings)}`,
  })),
];
