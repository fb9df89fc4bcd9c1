import { rmSync } from 'node:fs';
import { findingsOfAll } from '../diagnosis/index.ts';
import { resultOfFindings } from '../result/judge.ts';
import { resultOf, type Result } from '../result/result.ts';
import { writeReports } from '../report/files.ts';
import { parseScenario } from '../scenario/parse.ts';
import type { ParsedScenario, Scenario } from '../scenario/schema.ts';
import { InputError } from '../support/errors.ts';
import { version } from '../support/package.ts';
import { inParallel } from '../support/parallel.ts';
import { shellWord } from '../support/text.ts';
import { format } from '../timeline/entries.ts';
import type { Redact } from '../timeline/free-text.ts';
import { storeAsRecorded } from '../timeline/store.ts';
import { Recording, type Timeline } from '../timeline/timeline.ts';
import { makeRunFolder, timelineFile } from './folder.ts';
import { withoutSecrets } from './redact.ts';
import { recordScenario } from './scenario.ts';
import { ClusterPool } from './cluster-pool.ts';
import { prepareScenario } from './prepare.ts';
import type { PreparedScenario } from './prepared.ts';

/** Follows one workload while it runs. It is disposed of when the scenario ends. */
export interface Follower extends Disposable {
  /** Of a scenario with several workloads, one follower is given its name as `speaker`, and the others an empty one. */
  step(this: void, text: string, speaker?: string): void;
}

export interface RunOptions {
  /** The run's folder; by default a new one under .no502/runs. */
  out?: string;
  /** A context of the kubeconfig to run on, in place of kind. */
  context?: string;
  /** How many scenarios run at once. */
  jobs?: number;
  /** Interrupts the run, which still cleans up and gives its result. */
  signal?: AbortSignal;
  /** The arguments of the command that repeats the run, for the report. */
  args?: string[];
  follow?(this: void, name: string, timeline: Recording): Follower;
}

export interface Run {
  result: Result;
  folder: string;
  timelines: Timeline[];
  /** Says which reports could not be written, if any. */
  unwritten?: string;
}

/** Runs scenarios to their verdict, and stores the timelines and reports. Bad input is thrown as an InputError. */
export async function runScenarios(scenarios: Scenario[], options: RunOptions = {}): Promise<Run> {
  if (scenarios.length === 0) throw new InputError('There is no scenario to run.');
  await using clusters = openClusters(options);
  return await runPrepared(
    await prepareAll(
      scenarios.map((scenario) => parseScenario(scenario)),
      clusters,
    ),
    clusters,
    options,
  );
}

export const openClusters = ({ context, signal = new AbortController().signal }: RunOptions): ClusterPool =>
  new ClusterPool(context, signal);

/** Reads every scenario's input, so that a mistake in the last one does not wait for the others to run. */
export async function prepareAll(scenarios: ParsedScenario[], clusters: ClusterPool): Promise<PreparedScenario[]> {
  const preparedScenarios: PreparedScenario[] = [];
  for (const scenario of scenarios) preparedScenarios.push(await prepareScenario(scenario, clusters));
  return preparedScenarios;
}

interface Stored {
  name: string;
  file: string;
}

/** Makes a timeline for each workload of a scenario, stored as it is recorded, and gives them to `record`. */
export async function recordStored<Each extends Stored>(
  { name: speaker, redact, runId }: { name: string; redact: Redact; runId?: string },
  workloads: Each[],
  { args, follow }: RunOptions,
  record: (recorded: (Each & { timeline: Recording })[], report: (step: string) => void) => Promise<void>,
): Promise<Timeline[]> {
  const command = args && ['no502', ...withoutSecrets(args).map(redact)].map(shellWord).join(' ');
  const [clock, application] = [new Recording(), workloads.length > 1 ? runId : undefined];
  const recorded = workloads.map((workload) => ({ ...workload, timeline: new Recording(redact, clock) }));
  {
    using stack = new DisposableStack();
    const followers = recorded.map(({ name, file, timeline }) => {
      stack.use(storeAsRecorded(timeline, file));
      const follower = stack.use(follow?.(name, timeline));
      timeline.record('run', { format, name, application, startedAt: clock.startedAt.toISOString(), version, command });
      return follower;
    });
    await record(recorded, (step) =>
      followers.forEach((follower, index) => follower?.step(step, index === 0 ? speaker : '')),
    );
  }
  const { untested = [], tested = [] } = Object.groupBy(recorded, ({ timeline }) =>
    timeline.all('halt')[0]?.why === 'untestable' ? 'untested' : 'tested',
  );
  for (const { file } of untested) rmSync(file);
  return tested.map(({ timeline }) => timeline);
}

export async function conclude(timelines: Timeline[], folder: string): Promise<Run> {
  const findings = findingsOfAll(timelines);
  const result = resultOf(findings.map(resultOfFindings));
  return { result, folder, timelines, unwritten: await writeReports(folder, result, findings) };
}

export async function runPrepared(...given: Parameters<typeof recordPrepared>): Promise<Run> {
  const { timelines, folder } = await recordPrepared(...given);
  return conclude(timelines, folder);
}

/** `more` says that the pool goes on to other runs. */
export async function recordPrepared(
  preparedScenarios: PreparedScenario[],
  clusters: ClusterPool,
  options: RunOptions,
  more = false,
): Promise<Pick<Run, 'timelines' | 'folder'>> {
  const only = preparedScenarios.length === 1 ? preparedScenarios[0] : undefined;
  const folder = makeRunFolder(options.out, only?.name ?? `${preparedScenarios.length}-scenarios`);
  const alone = only !== undefined && !more;
  const all = preparedScenarios.flatMap(({ workloads }) => workloads);
  const timelines = await inParallel(preparedScenarios, options.jobs ?? 1, (prepared) =>
    recordStored(
      { ...prepared, redact: prepared.secrets.redact },
      prepared.workloads.map((workload) => ({
        workload,
        name: workload.name,
        file: timelineFile(folder, workload.name, all.indexOf(workload), all.length),
      })),
      options,
      (recorded, report) => recordScenario(prepared, clusters, recorded, { report, alone }),
    ),
  );
  return { timelines: timelines.flat(), folder };
}
