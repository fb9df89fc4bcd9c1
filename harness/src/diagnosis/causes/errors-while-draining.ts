import { summarize } from '../../analysis/requests.ts';
import { eachShutdown, onset, onPorts, whenBlamed } from '../traffic.ts';
import { podsOfAll, recipeFor } from '../wording.ts';

export const errorsWhileDraining = whenBlamed('errors-while-draining', (blamed, facts) => ({
  evidence: `${podsOfAll(blamed.byPod.size, facts)} answered with errors${onPorts(blamed.failures, facts)} from ${onset(eachShutdown(blamed, facts))} (${summarize(blamed.failures)}).`,
  fix:
    'In the code, serve every request that still arrives. Close the database pool and other clients last, after the server has ' +
    `drained, and let only the readiness endpoint turn 503.\n${recipeFor(facts)}`,
}));
