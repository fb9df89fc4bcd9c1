import { formatSeconds } from '../support/duration.ts';
import { median } from '../support/numbers.ts';
import { plural } from '../support/text.ts';
import type { Findings } from '../diagnosis/cause.ts';
import { rootFirst } from '../diagnosis/index.ts';
import type { Cause, ScenarioResult, Verdict } from './result.ts';
import { isGraceful } from '../analysis/shutdowns.ts';

/** `worse` is the direction in which a measure regresses. */
export const measures = {
  shutdown: { label: 'Shutdown time', worse: 1 },
  headroom: { label: 'Headroom', worse: -1 },
};

export type Measure = keyof typeof measures;

/** One measure over a run's pods. `errorMs` is how far off its readings can be. */
interface Readings {
  eachMs: number[];
  medianMs: number;
  worstMs: number;
  errorMs: number;
}

/** All that a comparison needs of one scenario of one run, so that its timeline can be let go. */
export interface Sample extends Record<Measure, Readings> {
  name: string;
  startedAt: string;
  verdict: Verdict;
}

export interface Trend {
  current: Sample;
  /** Oldest first. */
  earlier: Sample[];
  /** The medians past which the current run regresses. Absent when no earlier run passed. */
  limits?: Record<Measure, number>;
  conclusion: string;
}

/** The kubelet gives exit times to the second. */
const kubeletErrorMs = 500;
/** A drain lasts as long as its slowest request in flight, which differs from run to run by at least this. */
const drainNoise = { ms: 500, share: 0.25 };
/** Three standard deviations, in median absolute deviations. */
const deviations = 3 * 1.4826;
const baselineRuns = 10;

function readingsOf(measure: Measure, eachMs: number[], errorMs: number): Readings {
  const worstMs = eachMs.reduce((worst, each) => ((each - worst) * measures[measure].worse > 0 ? each : worst));
  return { eachMs, medianMs: median(eachMs), worstMs, errorMs };
}

/** Undefined for an inconclusive run, and for one in which no pod that had served was left to shut down by itself. */
export function sampleOf({ timeline, decision: { verdict }, shutdowns: all }: Findings): Sample | undefined {
  const [run, shutdowns] = [timeline.last('run'), all.filter((shutdown) => isGraceful(shutdown) && shutdown.main.exit)];
  if (!run || verdict === 'inconclusive' || shutdowns.length === 0) return undefined;
  const observed = shutdowns.some(({ duration }) => duration.source === 'observed');
  const durations = shutdowns.map(({ duration }) => duration.ms ?? 0);
  const headrooms = shutdowns.map(({ deadline, exitAt }) => Math.max(0, deadline - exitAt));
  return {
    name: run.name,
    startedAt: run.startedAt,
    verdict,
    shutdown: readingsOf('shutdown', durations, observed ? kubeletErrorMs : 0),
    headroom: readingsOf('headroom', headrooms, kubeletErrorMs),
  };
}

type Identity = Pick<Sample, 'name' | 'startedAt'>;

/** A folder of runs may also hold later ones, the current one, and those of other scenarios. */
export const isEarlierRun = (other: Identity, current: Identity): boolean =>
  other.name === current.name && other.startedAt < current.startedAt;

function weigh(measure: Measure, current: Sample, baseline: Sample[]) {
  const usual = (of: Measure): number => median(baseline.map((sample) => sample[of].medianMs));
  const usualMs = usual(measure);
  const scatterMs = median(baseline.flatMap((sample) => sample[measure].eachMs.map((ms) => Math.abs(ms - usualMs))));
  const errorMs = current[measure].errorMs + Math.max(...baseline.map((sample) => sample[measure].errorMs));
  const noiseMs = Math.max(drainNoise.ms, drainNoise.share * usual('shutdown'), deviations * scatterMs);
  const [{ label, worse }, { medianMs }, toleranceMs] = [measures[measure], current[measure], errorMs + noiseMs];
  return {
    limitMs: usualMs + worse * toleranceMs,
    regressed: (medianMs - usualMs) * worse > toleranceMs,
    text: `${label} went from ${formatSeconds(usualMs)} to ${formatSeconds(medianMs)}, with a tolerance of ${formatSeconds(toleranceMs)}.`,
  };
}

export interface Comparison {
  result: ScenarioResult;
  trend?: Trend;
}

/** Judges a scenario against the samples of other runs. The result says in a note what it was compared with. */
export function compare(result: ScenarioResult, current: Sample | undefined, others: Sample[]): Comparison {
  const noted = (note: string): ScenarioResult => ({ ...result, notes: [note, ...result.notes] });
  if (!current) {
    const why = result.verdict === 'inconclusive' ? 'the run is inconclusive' : 'no pod shut down by itself';
    return { result: noted(`Nothing was compared: ${why}.`) };
  }
  const earlier = others
    .filter((other) => isEarlierRun(other, current))
    .toSorted((one, other) => one.startedAt.localeCompare(other.startedAt));
  // A run that failed by cutting its requests stopped sooner than a sound one can, so it is no yardstick.
  const baseline = earlier.filter(({ verdict }) => verdict === 'pass').slice(-baselineRuns);
  const latest = baseline.at(-1);
  if (!latest) {
    const conclusion = `Nothing was compared: no earlier run of "${result.name}" passed with a pod that shut down by itself.`;
    return { result: noted(conclusion), trend: earlier.length > 0 ? { current, earlier, conclusion } : undefined };
  }

  const [shutdown, headroom] = [weigh('shutdown', current, baseline), weigh('headroom', current, baseline)];
  const trend = { current, earlier, limits: { shutdown: shutdown.limitMs, headroom: headroom.limitMs } };
  const lead = `The median pod, against ${plural(baseline.length, 'run')} that passed:`;
  const regressions = [shutdown, headroom].filter(({ regressed }) => regressed);
  if (regressions.length === 0) {
    const conclusion = `No regression. ${lead} ${shutdown.text} ${headroom.text}`;
    return { result: noted(conclusion), trend: { ...trend, conclusion } };
  }

  const cause: Cause = {
    id: 'regression',
    evidence: [lead, ...regressions.map(({ text }) => text)].join(' '),
    fix: `Look at what changed in the shutdown, the hook or the grace period since the run of ${latest.startedAt.slice(0, 10)}. If it is meant, compare with later runs only.`,
  };
  return {
    result: { ...result, verdict: 'fail', causes: rootFirst([...result.causes, cause]) },
    trend: { ...trend, current: { ...current, verdict: 'fail' }, conclusion: `A regression. ${cause.evidence}` },
  };
}
