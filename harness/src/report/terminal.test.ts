import { expect, test } from 'vitest';
import { resultOf } from '../result/result.ts';
import { lagging, story } from '../result/testing/story.ts';
import { formatResult, formatScenario } from './terminal.ts';

test('a failure gives its cause, its fix and its pods', () => {
  expect(formatScenario(lagging().judge())).toMatch(
    /^✗ web failed: 3 of 304[^]*routing-lag +1 of 1 pod[^]*Fix +In web.yaml:14.*\n +lifecycle: [^]*web-a +rollout/,
  );
});

test('only a pass says what it covered, and several scenarios get a total', () => {
  const text = formatResult(resultOf([story().stop().judge(), lagging().judge()]));
  expect(text.match(/Covered/g)).toHaveLength(1);
  expect(text).toMatch(/✗ 2 scenarios: 1 fail, 1 pass\n$/);
});

test('what is not known is a dash', () => {
  const lost = story({ hasService: false }).stop({ code: 137, reason: 'ContainerStatusUnknown' });
  expect(formatScenario(lost.judge())).toMatch(/web-a +rollout +– +– +– +–$/m);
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
