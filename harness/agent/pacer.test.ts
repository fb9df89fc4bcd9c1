import { expect, onTestFinished, test, vi } from 'vitest';
import { pace } from './pacer.ts';
import { fake, scene } from './testing/plans.ts';

/** A pacer at 100 a second, whose process can be made to stand still. */
function paced() {
  fake('setTimeout');
  const immediates = [];
  const immediate = vi.spyOn(globalThis, 'setImmediate').mockImplementation((callback) => immediates.push(callback));
  onTestFinished(() => immediate.mockRestore());
  let now = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now);
  onTestFinished(() => clock.mockRestore());
  const state = scene();
  const sent = [];
  const stop = pace(100, () => sent.push(now) > 0, state.recorder);
  function pass(ms) {
    now += ms;
    vi.advanceTimersByTime(ms);
    for (const callback of immediates.splice(0)) callback();
  }
  const run = (ms) => Array.from({ length: ms }, () => pass(1));
  return { ...state, sent, stop, run, standStill: pass };
}

test('requests go out evenly until the stop', () => {
  const { sent, run, stop, all } = paced();
  run(50);
  stop();
  run(50);
  expect(sent).toEqual([0, 10, 20, 30, 40, 50]);
  expect([all('pace'), all('stall')]).toMatchObject([[{ gapMs: 10 }], []]);
});

test('a short stall is recorded and made up for', () => {
  const { sent, standStill, stop, all, count } = paced();
  standStill(310);
  stop();
  expect([sent.length, count('unsent')]).toEqual([32, 0]);
  expect([all('stall'), all('pace')]).toMatchObject([[{ at: 10, ms: 300 }], [{ gapMs: 310 }]]);
});

test('a long backlog goes out in parts, and is one stall', () => {
  const { sent, standStill, run, all } = paced();
  standStill(900);
  run(1);
  expect([sent.length, all('stall')]).toMatchObject([91, [{ ms: 890 }]]);
});

test('what was due during a long stall is unsent', () => {
  const { sent, standStill, count } = paced();
  standStill(2000);
  expect([sent.length, count('unsent')]).toEqual([2, 199]);
});
