import { test } from 'vitest';
import { formatResult } from '../report/terminal.ts';
import { runScenarios, type Run, type RunOptions } from '../run/suite.ts';
import type { Scenario } from '../scenario/schema.ts';
import { titleOf } from './title.ts';

export interface ScenarioTestOptions extends Pick<RunOptions, 'out' | 'context'> {
  /** In milliseconds; by default 15 minutes. */
  timeout?: number;
}

/** Runs a scenario as an ordinary test. Anything but a pass fails it, with the diagnosis as the message. */
export function scenarioTest(scenario: Scenario, { timeout = 900_000, ...options }: ScenarioTestOptions = {}): void {
  test(titleOf(scenario), { timeout }, async ({ signal, onTestFinished }) => {
    const running: Promise<Run> = runScenarios([scenario], { ...options, signal });
    // After a timeout or Ctrl-C, vitest must wait for the clean-up.
    onTestFinished(async () => void (await Promise.allSettled([running])), 120_000);
    const { result, folder } = await running;
    if (result.verdict !== 'pass') throw new Error(`${formatResult(result)}\n  The run is stored in ${folder}`);
  });
}
