import { deletePod, defineScenario, runScenarios } from 'no502';
import { scenarioTest } from 'no502/vitest';
import { describe, expect, test } from 'vitest';
import { argsOf } from './testing/cases.ts';

const sound = { target: { manifests: [argsOf('sound-node')[0]] }, lag: '1s', faults: [deletePod()] };

describe.concurrent('the public API', () => {
  scenarioTest(
    defineScenario({
      ...sound,
      name: 'a scenario is an ordinary test, with a fault and a check of its own',
      faults: [{ name: 'one more replica', run: ({ workload }) => workload.patch({ spec: { replicas: 3 } }) }],
      checks: { 'three pods': ({ pods }) => (pods.all().length === 3 ? undefined : 'the third never came') },
    }),
  );

  test('a limit and a check can each fail a run', async () => {
    const { result } = await runScenarios([
      { ...sound, limits: { headroom: '11s' }, checks: { never: () => 'it is so' } },
    ]);
    expect(result.verdict).toBe('fail');
    expect(result.scenarios[0].causes.map(({ id }) => id)).toEqual(['limit-exceeded', 'check-failed']);
  });

  test("a pod with no hook is not saved by the kubelet's delay on a new pod", async () => {
    const target = { manifests: ['k8s/controls/exits-at-once.yaml'] };
    const { result, timelines } = await runScenarios([{ ...sound, target, lag: '2s', rate: 90, ease: true }]);
    const [oldest] = timelines[0].pods.all();
    expect(timelines[0].last('fault').at - oldest.readyAt).toBeGreaterThanOrEqual(3200);
    expect(result.scenarios[0].causes[0]?.id).toBe('routing-lag');
  });

  test('a fault that disturbs no pod proves nothing', async () => {
    const { result } = await runScenarios([{ ...sound, faults: [{ name: 'idle', run: async () => {} }] }]);
    expect(result.verdict).toBe('inconclusive');
    expect(result.scenarios[0].causes[0].evidence).toContain('"idle" disturbed no pod');
  });
});
