import { judge } from '../result/judge.ts';
import { resultOf, type Result } from '../result/result.ts';
import { writeReports } from '../report/files.ts';
import { parseScenario } from '../scenario/parse.ts';
import type { ParsedScenario, Scenario } from '../scenario/schema.ts';
import { InputError } from '../support/errors.ts';
import { version } from '../support/package.ts';
import { inParallel } from '../support/parallel.ts';
import { shellWord } from '../support/text.ts';
import { format } from '../timeline/entries.ts';
import { storeAsRecorded } from '../timeline/store.ts';
import { Recording, type Timeline } from '../timeline/timeline.ts';
import { makeRunFolder, timelineFile } from './folder.ts';
import { withoutSecrets } from './redact.ts';
import { recordScenario } from './scenario.ts';
import { ClusterPool } from './cluster-pool.ts';
import { prepareScenario, type PreparedScenario } from './prepare.ts';

/** Follows one scenario while it runs. It is disposed of when the scenario ends. */
export interface Follower extends Disposable {
  step(this: void, text: string): void;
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

/** Makes a timeline that is stored as it is recorded, and gives it to `record`. */
export async function recordStored(
  { name, redact }: Pick<PreparedScenario, 'name' | 'redact'>,
  file: string,
  { args, follow }: RunOptions,
  record: (timeline: Recording, report: (step: string) => void) => Promise<void>,
): Promise<Timeline> {
  const timeline = new Recording(redact);
  using _store = storeAsRecorded(timeline, file);
  using follower = follow?.(name, timeline);
  const command = args && ['no502', ...withoutSecrets(args).map(redact)].map(shellWord).join(' ');
  timeline.record('run', { format, name, startedAt: timeline.startedAt.toISOString(), version, command });
  await record(timeline, follower?.step ?? (() => {}));
  return timeline;
}

export async function conclude(timelines: Timeline[], folder: string): Promise<Run> {
  const result = resultOf(timelines.map(judge));
  return { result, folder, timelines, unwritten: await writeReports(folder, result, timelines) };
}

/** `more` says that the pool goes on to other runs. */
export async function runPrepared(
  preparedScenarios: PreparedScenario[],
  clusters: ClusterPool,
  options: RunOptions,
  more = false,
): Promise<Run> {
  const folder = makeRunFolder(
    options.out,
    preparedScenarios.length === 1 ? preparedScenarios[0]!.name : `${preparedScenarios.length}-scenarios`,
  );
  const alone = preparedScenarios.length === 1 && !more;
  const timelines = await inParallel(preparedScenarios, options.jobs ?? 1, (prepared, index) =>
    recordStored(
      prepared,
      timelineFile(folder, prepared.name, index, preparedScenarios.length),
      options,
      (timeline, report) => recordScenario(prepared, clusters, timeline, { report, alone }),
    ),
  );
  return conclude(timelines, folder);
}
