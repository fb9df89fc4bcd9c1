import { judge } from '../result/judge.ts';
import { resultOf, type Result } from '../result/result.ts';
import { writeReports } from '../report/files.ts';
import { parseScenario } from '../scenario/parse.ts';
import type { ParsedScenario, Scenario } from '../scenario/schema.ts';
import { version } from '../support/package.ts';
import { inParallel } from '../support/parallel.ts';
import { shellWord } from '../support/text.ts';
import { format } from '../timeline/entries.ts';
import { storeAsRecorded } from '../timeline/store.ts';
import { Recording, type Timeline } from '../timeline/timeline.ts';
import { makeRunFolder, timelineFile } from './folder.ts';
import { withoutHeaderValues } from './redact.ts';
import { recordScenario } from './scenario.ts';
import { Session } from './cluster-pool.ts';
import { prepareSubject, type Subject } from './prepare.ts';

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
  await using session = openSession(options);
  return await runSubjects(
    await prepareAll(
      scenarios.map((scenario) => parseScenario(scenario)),
      session,
    ),
    session,
    options,
  );
}

export const openSession = ({ context, signal = new AbortController().signal }: RunOptions): Session =>
  new Session(context, signal);

/** Reads every scenario's input, so that a mistake in the last one does not wait for the others to run. */
export async function prepareAll(scenarios: ParsedScenario[], session: Session): Promise<Subject[]> {
  const subjects: Subject[] = [];
  for (const scenario of scenarios) subjects.push(await prepareSubject(scenario, session));
  return subjects;
}

/** Makes a timeline that is stored as it is recorded, and gives it to `record`. */
export async function recordStored(
  { name, redact }: Pick<Subject, 'name' | 'redact'>,
  file: string,
  { args, follow }: RunOptions,
  record: (timeline: Recording, report: (step: string) => void) => Promise<void>,
): Promise<Timeline> {
  const timeline = new Recording();
  using _store = storeAsRecorded(timeline, file);
  using follower = follow?.(name, timeline);
  const command = args && ['no502', ...withoutHeaderValues(args).map(redact)].map(shellWord).join(' ');
  timeline.record('run', { format, name, startedAt: timeline.startedAt.toISOString(), version, command });
  await record(timeline, follower?.step ?? (() => {}));
  return timeline;
}

export async function conclude(timelines: Timeline[], folder: string): Promise<Run> {
  const result = resultOf(timelines.map(judge));
  return { result, folder, timelines, unwritten: await writeReports(folder, result, timelines) };
}

/** `more` says that the session goes on to other runs. */
export async function runSubjects(
  subjects: Subject[],
  session: Session,
  options: RunOptions,
  more = false,
): Promise<Run> {
  const folder = makeRunFolder(options.out, subjects.length === 1 ? subjects[0]!.name : `${subjects.length}-scenarios`);
  const alone = subjects.length === 1 && !more;
  const timelines = await inParallel(subjects, options.jobs ?? 1, (subject, index) =>
    recordStored(subject, timelineFile(folder, subject.name, index, subjects.length), options, (timeline, report) =>
      recordScenario(subject, session, timeline, { report, alone }),
    ),
  );
  return conclude(timelines, folder);
}
