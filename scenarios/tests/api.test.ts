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

  test("an error in the scenario's own fault is bad input, with its stack", async () => {
    const faults = [{ name: 'typo', run: async ({ workload }) => workload.ptach({}) }];
    await expect(runScenarios([{ ...sound, faults }])).rejects.toMatchObject({
      name: 'InputError',
      message: expect.stringMatching(/own fault "typo" threw TypeError[^]*api\.test\.ts/),
    });
  });

  test("a dependency's lost pod is named", async () => {
    const loseStore = {
      name: 'the store loses its pod',
      run: async ({ api, workload, hold }) => {
        await api.delete(`/api/v1/namespaces/${workload.namespace}/pods/store-0`);
        await hold(4000);
      },
    };
    const target = { manifests: ['scenarios/tests/testing/needs-store.yaml'], workload: 'web' };
    const { result } = await runScenarios([{ ...sound, target, rate: 60, faults: [loseStore, deletePod()] }]);
    expect(result.scenarios[0].causes[0]?.evidence).toContain('store-0, a pod of another workload, was deleted');
  });

  test('a fault that disturbs no pod proves nothing', async () => {
    const { result } = await runScenarios([{ ...sound, faults: [{ name: 'idle', run: async () => {} }] }]);
    expect(result.verdict).toBe('inconclusive');
    expect(result.scenarios[0].causes[0].evidence).toContain('"idle" disturbed no pod');
  });
});
