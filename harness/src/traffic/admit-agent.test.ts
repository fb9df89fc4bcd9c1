import { expect, test } from 'vitest';
import { matchesLabels } from '../manifests/target/selectors.ts';
import { manifestsOf, object, service, workload } from '../manifests/testing/objects.ts';
import { policiesForAgent, refuseSelectedAgent } from './admit-agent.ts';
import { agentPod } from './agent-pod.ts';

const options = { count: 1, labels: {} };
const added = (spec) =>
  policiesForAgent(manifestsOf(object('networking.k8s.io/v1', 'NetworkPolicy', 'deny', spec)), 'run').map(
    ({ object }) => object.spec,
  );

test('under a default deny, the agent may leave its pod and enter the others', () => {
  const [ingress, egress] = added({ podSelector: {}, policyTypes: ['Ingress', 'Egress'] });
  for (const selector of [ingress.ingress[0].from[0].podSelector, egress.podSelector]) {
    expect(matchesLabels(selector, agentPod('run', 0, options, []).metadata.labels)).toBe(true);
    expect(matchesLabels(selector, { app: 'web' })).toBe(false);
  }
  expect([ingress.podSelector, egress.egress]).toEqual([{}, [{}]]);
});

test('no pod that was open becomes isolated', () => {
  const podSelector = { matchLabels: { app: 'db' } };
  expect(added({ podSelector })).toMatchObject([{ policyTypes: ['Ingress'], podSelector }]);
  expect(added({ podSelector, policyTypes: ['Egress'] })).toMatchObject([{ policyTypes: ['Egress'] }]);
});

test.for([
  ['Service web', service(), { labels: { app: 'web' } }],
  ['Deployment web', workload(), { labels: { app: 'web' } }],
  ['Service web', service(), { patch: { metadata: { labels: { app: 'web' } } } }],
])('a label by which %s would select the agent is refused', ([title, neighbour, given]) => {
  expect(() => refuseSelectedAgent({ ...options, ...given }, [neighbour])).toThrow(`selected by ${title}`);
  expect(() => refuseSelectedAgent({ ...options, labels: { team: 'shop' } }, [neighbour])).not.toThrow();
});
