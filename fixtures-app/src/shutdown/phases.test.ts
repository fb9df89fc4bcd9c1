import { expect, test, vi } from 'vitest';
import { runPhases } from './phases.ts';

vi.mock('../log.ts', () => ({ log: { info() {}, warn() {}, error() {} } }));

test('a phase that hangs or fails takes nothing from those after it', async () => {
  const deadlines = [];
  const phase = (name, budgetSeconds, work) => ({
    name,
    budgetSeconds,
    stop: (deadline) => (deadlines.push(deadline), work()),
  });
  const { phaseSeconds } = await runPhases([
    phase('hangs', 0.01, () => new Promise(() => {})),
    phase('fails', 60, () => Promise.reject(new Error('broken'))),
    phase('works', 60, () => Promise.resolve()),
  ]);
  expect([...phaseSeconds.keys()]).toEqual(['hangs', 'fails', 'works']);
  expect(deadlines.map(({ aborted }) => aborted)).toEqual([true, false, false]);
});
