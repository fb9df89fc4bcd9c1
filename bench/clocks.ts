import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runScenarios } from 'no502';
import { shutdownsOf } from '../harness/src/analysis/shutdowns.ts';
import { largest, median, smallest } from '../harness/src/support/numbers.ts';
import type { Row } from './row.ts';
import { manifests, scenario, scratch } from './runs.ts';

const mostMs = 20;

export const benchClocks = async (): Promise<Row[]> => [...(await clocksOf(1)), ...(await clocksOf(4))];

/** Holds the times of SIGTERM and of the exit against the pod's own clock, in four runs, `jobs` at a time. */
async function clocksOf(jobs: number): Promise<Row[]> {
  const file = join(scratch, 'clocks.yaml');
  // Whole log lines are kept only of a container that exits with an error.
  const telling = manifests
    .replace('draining = true;', "draining = true; console.log('signal', Date.now());")
    .replace('process.exit(0)', "(console.log('exit', Date.now()), process.exit(1))");
  writeFileSync(file, telling);
  const four = Array.from({ length: 4 }, () => ({ ...scenario, target: { manifests: [file] }, allowExitCodes: [1] }));
  const { timelines } = await runScenarios(four, { jobs, out: join(scratch, 'clocks') });
  return (['signal', 'exit'] as const).map((what) => {
    const errors = timelines.flatMap((timeline) =>
      shutdownsOf(timeline).map(({ pod, main }) => {
        const own = Number(pod.logs.find(({ line }) => line.startsWith(what))?.line.split(' ')[1]);
        const ours =
          Date.parse(timeline.last('run')?.startedAt ?? '') +
          (timeline.last('clock')?.offsetMs ?? 0) +
          ((what === 'signal' ? main.signalAt : main.exit?.at) ?? NaN);
        return ours - own;
      }),
    );
    return {
      what: `The time of the ${what} against the pod's own clock, in ${errors.length} shutdowns, with --jobs ${jobs}`,
      measured: `median ${Math.round(median(errors))} ms, from ${Math.round(smallest(errors))} to ${Math.round(largest(errors))} ms`,
      target: `within ${mostMs} ms`,
      holds: largest(errors.map(Math.abs)) <= mostMs,
    };
  });
}
