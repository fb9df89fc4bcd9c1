import { expect, test } from 'vitest';
import { judge } from '../result/judge.ts';
import { cases, recordedEntries } from '../result/testing/recordings.ts';
import { Timeline } from '../timeline/timeline.ts';
import { resultOf } from '../result/result.ts';
import { lagging, story } from '../result/testing/story.ts';
import { formatResult, formatScenario } from './terminal.ts';

test('a failure gives its cause and its fix', () => {
  expect(formatScenario(lagging().judge())).toMatch(
    /^✗ web failed: 3 of 304[^]*routing-lag +1 of 1 pod[^]*Fix +In web.yaml:14.*\n +lifecycle: /,
  );
});

test('only a pass says what it covered', () => {
  expect([story().stop(), lagging()].map((run) => formatScenario(run.judge()).includes('Covered'))).toEqual([
    true,
    false,
  ]);
});

test('what is not known is a dash', () => {
  const lost = story({ hasService: false }).stop({ code: 137, reason: 'ContainerStatusUnknown' });
  expect(formatScenario({ ...lost.judge(), verdict: 'pass' })).toMatch(/web-a +rollout +– +– +– +–$/m);
});

test('of many pods, those with the least headroom are shown', () => {
  const result = story().stop().judge();
  const pods = Array.from({ length: 22 }, (_, index) => ({
    ...result.pods[0],
    name: `p${index}.`,
    headroomSeconds: 30 - index,
  }));
  const text = formatScenario({ ...result, pods });
  expect(['p1.', 'p2.', 'p21.', 'and 2 pods'].map((part) => text.includes(part))).toEqual([false, true, true, true]);
});

test.for(cases.filter(({ verdict }) => verdict === 'fail'))(
  'the failure of $name fits 24 lines, and never says that 0 failed',
  ({ name }) => {
    const text = formatResult(resultOf([judge(new Timeline(recordedEntries(name)))]));
    expect(text.trimEnd().split('\n').length, text).toBeLessThanOrEqual(22);
    expect(text).not.toMatch(/: 0 of|lint R-/);
  },
);

test('several workloads open with one table, the failures first', () => {
  const results = ['sound-node', 'no-prestop'].map((name) => ({ ...judge(new Timeline(recordedEntries(name))), name }));
  expect(formatResult(resultOf(results))).toMatch(
    /^✗ 2 scenarios: 1 fail, 1 pass\n\n +Workload +Verdict +Cause +Fix\n +no-prestop +fail +routing-lag +In .*preStop.*\n +sound-node +pass\n/,
  );
});
