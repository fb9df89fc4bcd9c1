import { summarize } from '../../analysis/requests.ts';
import { serveSteps } from '../cures/code.ts';
import { cure } from '../cures/cure.ts';
import { eachShutdown, onset, onPorts, whenBlamed } from '../traffic.ts';
import { podsOfAll } from '../wording.ts';
import { hasSome } from '../../support/lists.ts';

export const errorsWhileDraining = whenBlamed('errors-while-draining', (blamed, facts) => {
  const pods = eachShutdown(blamed, facts);
  if (!hasSome(pods)) return undefined;
  return {
    evidence: `${podsOfAll(pods.length, facts)} answered with errors${onPorts(blamed.failures, facts)} from ${onset(pods)} (${summarize(blamed.failures)}).`,
    ...cure(facts, serveSteps(pods[0][0].main.spec.name, facts)),
  };
});
