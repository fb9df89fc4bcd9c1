import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { Findings } from '../diagnosis/cause.ts';
import { sampleOf, type Sample } from '../result/regression.ts';

/** Holds what a later comparison needs of a run, which saves judging its timelines again. */
export const trendFile = 'trend.json';

const readings = z.object({
  eachMs: z.array(z.number()),
  medianMs: z.number(),
  worstMs: z.number(),
  errorMs: z.number(),
});
const scenario = z.object({ name: z.string(), startedAt: z.string() });
const sample: z.ZodType<Sample> = scenario.extend({
  verdict: z.enum(['pass', 'fail']),
  shutdown: readings,
  headroom: readings,
});
const schema = z.object({
  trendFormat: z.literal(1),
  scenarios: z.array(scenario.extend({ sample: sample.optional() })),
});

type Stored = z.infer<typeof schema>;

export function toTrendFile(all: Findings[]): string {
  const scenarios = all.flatMap((findings) => {
    const run = findings.timeline.last('run');
    return run ? { name: run.name, startedAt: run.startedAt, sample: sampleOf(findings) } : [];
  });
  return `${JSON.stringify({ trendFormat: 1, scenarios } satisfies Stored)}\n`;
}

/** Gives nothing for a file that is missing or damaged, since the timelines hold all that it does. */
export function readTrendFile(folder: string): Stored['scenarios'] {
  try {
    return schema.parse(JSON.parse(readFileSync(join(folder, trendFile), 'utf8'))).scenarios;
  } catch {
    return [];
  }
}
