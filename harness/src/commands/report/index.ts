import { readFileSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname, join, relative, sep } from 'node:path';
import { z } from 'zod';
import type { Findings } from '../../diagnosis/cause.ts';
import type { CertificateLink } from '../../report/certificate.ts';
import { writeReports } from '../../report/files.ts';
import { resultOfFindings } from '../../result/judge.ts';
import { compare, sampleOf, type Comparison } from '../../result/regression.ts';
import { resultOf } from '../../result/result.ts';
import type { Run } from '../../run/suite.ts';
import { messageOf, SetupError } from '../../support/errors.ts';
import { readEarlier } from './earlier.ts';
import { select } from './select.ts';
import { blaming, byApplication, judgeTogether } from './stored.ts';

const ruling = z.object({
  verdict: z.enum(['pass', 'fail', 'inconclusive']),
  reasons: z.array(z.string()).default([]),
  workloads: z.array(z.string()),
});

/** Undefined for a file of that name that is not no502's. */
function linkTo(certificateFile: string, from: string): CertificateLink | undefined {
  const steps = relative(from, join(dirname(certificateFile), 'certificate.html')).split(sep);
  try {
    return {
      ...ruling.parse(JSON.parse(readFileSync(certificateFile, 'utf8'))),
      href: steps.map(encodeURIComponent).join('/'),
    };
  } catch {
    return undefined;
  }
}

/** Judges stored runs again, compares them with those in `against`, and draws their reports. No timeline is changed. */
export async function reportStored(
  path: string,
  { out, against }: { out?: string; against?: string } = {},
): Promise<Run> {
  const selection = await select(path);
  // The earlier runs come first, so that their timelines are let go before these are held.
  const earlier = against === undefined ? undefined : await readEarlier(against, selection.stored);
  const all: Findings[] = [];
  for (const group of byApplication(selection.stored)) all.push(...(await judgeTogether(group)));
  const comparisons = await blaming(path, () =>
    all.map((findings): Comparison => {
      const result = resultOfFindings(findings);
      result.notes.push(...selection.notes, ...(earlier?.notes ?? []));
      return earlier ? compare(result, sampleOf(findings), earlier.samples) : { result };
    }),
  );

  const folder = out ?? selection.folder;
  await mkdir(folder, { recursive: true }).catch((cause: unknown) => {
    throw new SetupError(`${folder} cannot be made: ${messageOf(cause)}. Name another with --out.`, { cause });
  });
  const result = resultOf(comparisons.map((comparison) => comparison.result));
  const unwritten = await writeReports(folder, result, all, {
    trends: comparisons.map(({ trend }) => trend),
    certificate: selection.certificateFile ? linkTo(selection.certificateFile, folder) : undefined,
  });
  return { result, folder, timelines: all.map(({ timeline }) => timeline), unwritten };
}
