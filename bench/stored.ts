import { closeSync, mkdirSync, openSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { execa } from 'execa';
import type { Result } from '../harness/src/result/result.ts';
import type { Entry } from '../harness/src/timeline/entries.ts';
import { generatedRun } from './generated-run.ts';
import type { Row } from './row.ts';
import { bin, scratch } from './runs.ts';

function store(path: string, entries: Iterable<Entry>, workload = 'web'): void {
  mkdirSync(dirname(path), { recursive: true });
  using stack = new DisposableStack();
  const file = stack.adopt(openSync(path, 'w'), closeSync);
  let text = '';
  for (const entry of entries) {
    text += `${JSON.stringify({ ...entry, workload: `deployment/${workload}` })}\n`;
    if (text.length < 2 ** 20) continue;
    writeFileSync(file, text);
    text = '';
  }
  writeFileSync(file, text);
}

/** Only a process knows its own peak on every system, so it is made to print it as it exits. */
const printUsage = `data:text/javascript,process.on('exit', () => console.error(JSON.stringify(process.resourceUsage())))`;

/** Runs `no502 report` as a whole process. Its CPU time says what a busy machine's clock cannot. */
async function report(folder: string, ...flags: string[]) {
  const args = ['--import', printUsage, bin, 'report', folder, ...flags];
  const env = { GITHUB_STEP_SUMMARY: '' };
  const { durationMs, stderr, exitCode } = await execa(process.execPath, args, { env, reject: false });
  if (exitCode !== 0 && exitCode !== 1) throw new Error(`no502 report ended with ${exitCode} on ${folder}: ${stderr}`);
  const usage = JSON.parse(stderr.slice(stderr.lastIndexOf('{'))) as NodeJS.ResourceUsage;
  return {
    scenarios: (JSON.parse(readFileSync(join(folder, 'result.json'), 'utf8')) as Result).scenarios,
    seconds: durationMs / 1000,
    cpuSeconds: (usage.userCPUTime + usage.systemCPUTime) / 1e6,
    peakMb: (usage.maxRSS * 1024) / 1e6,
    pageMb: statSync(join(folder, 'report.html')).size / 1e6,
  };
}

function rowOf(what: string, measured: Awaited<ReturnType<typeof report>>, mostSeconds: number, isRight: boolean): Row {
  const { seconds, cpuSeconds, peakMb, pageMb } = measured;
  return {
    what: `Judging and reporting ${what}`,
    measured: `${seconds.toFixed(1)} s (${cpuSeconds.toFixed(1)} s of CPU), ${Math.round(peakMb)} MB; a report of ${pageMb.toFixed(2)} MB${isRight ? '' : '; a wrong result'}`,
    target: `under ${mostSeconds} s and 500 MB; a report under 5 MB`,
    holds: isRight && seconds < mostSeconds && peakMb < 500 && pageMb < 5,
  };
}

async function largeRun(what: string, minutes: number, failures: number): Promise<Row> {
  const verdict = failures > 0 ? 'fail' : 'pass';
  const folder = join(scratch, verdict);
  store(join(folder, 'timeline.jsonl'), generatedRun(minutes, failures));
  const measured = await report(folder);
  const [judged] = measured.scenarios;
  const isRight = judged?.verdict === verdict && judged.requests.failed === failures && judged.pods.length === minutes;
  return rowOf(what, measured, 10, isRight);
}

const recordings = ['sound-node', 'sound-nginx', 'sound-native-sidecar', 'no-prestop', 'shell-as-pid-1'];

/** Ten copies of each of five real runs, three sound and two not, as the workloads of one application. */
async function fiftyWorkloads(): Promise<Row> {
  const folder = join(scratch, 'application');
  for (let index = 0; index < 50; index++) {
    const name = `web-${index}`;
    const recording = `harness/src/result/testing/recorded/${recordings[index % recordings.length]}.jsonl.gz`;
    const lines = gunzipSync(readFileSync(recording)).toString().trimEnd().split('\n');
    const entries = lines.map((line) => JSON.parse(line) as Entry);
    for (const entry of entries) {
      if (entry.kind === 'run') entry.application = 'shop';
      if (entry.kind === 'run' || entry.kind === 'workload') entry.name = name;
    }
    store(join(folder, `timeline-${101 + index}-${name}.jsonl`), entries, name);
  }
  const measured = await report(folder);
  const countOf = (wanted: string): number => measured.scenarios.filter(({ verdict }) => verdict === wanted).length;
  return rowOf('an application of 50 workloads', measured, 5, countOf('pass') === 30 && countOf('fail') === 20);
}

/** Each earlier run has its reports, as a run leaves them. */
async function againstThirty(): Promise<Row> {
  const [earlier, latest] = [join(scratch, 'earlier'), join(scratch, 'latest')];
  for (let index = 0; index < 30; index++) {
    store(join(earlier, `${index}`, 'timeline.jsonl'), generatedRun(60, 0));
    await report(join(earlier, `${index}`));
  }
  store(join(latest, 'timeline.jsonl'), generatedRun(60, 0));
  const measured = await report(latest, '--against', earlier);
  const isRight = measured.scenarios[0]?.notes[0]?.includes('against 10 runs') ?? false;
  return rowOf('a run of an hour against 30 earlier ones', measured, 3, isRight);
}

export const benchStored = async (): Promise<Row[]> => [
  await largeRun('a stored 10-hour run', 600, 0),
  await largeRun('a stored run with a million failures', 50, 1_000_000),
  await fiftyWorkloads(),
  await againstThirty(),
];
