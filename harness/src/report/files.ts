import { appendFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Findings } from '../diagnosis/cause.ts';
import type { Result } from '../result/result.ts';
import { messageOf } from '../support/errors.ts';
import { save } from '../support/save.ts';
import { toJson } from '../support/text.ts';
import type { Certificate } from './certificate.ts';
import { certificateHtml } from './html/certificate.ts';
import { toHtml, type Extras } from './html/report.ts';
import { toJunit } from './junit.ts';
import { toMarkdown } from './markdown.ts';
import { toPrometheus } from './prometheus.ts';
import { toTrendFile, trendFile } from './trend-file.ts';

/**
 * Writes a run's reports into its folder. `findings` are in the order of the result's scenarios.
 * It never throws, since the verdict must outlive a full disk: it gives back a message about what was not written.
 */
export async function writeReports(
  folder: string,
  result: Result,
  findings: Findings[],
  extras: Extras = {},
): Promise<string | undefined> {
  const commands = findings.flatMap(({ timeline }) => timeline.last('run')?.command ?? []);
  // The largest is last, so that a disk with little room left takes the others.
  const reports = {
    'result.json': () => toJson(result),
    'junit.xml': () => toJunit(result),
    'summary.md': () => toMarkdown(result, commands, extras.certificate),
    'metrics.prom': () => toPrometheus(result),
    [trendFile]: () => toTrendFile(findings),
    'report.html': () => toHtml(result, findings, extras),
  };
  const problems = new Map<string, string>();
  for (const [name, render] of Object.entries(reports)) {
    const path = join(folder, name);
    try {
      await writeFile(path, render());
    } catch (error) {
      problems.set(path, messageOf(error));
      // Half a report, or an earlier run's, would be taken for this run's.
      await rm(path, { force: true }).catch(() => {});
    }
  }
  const stepSummary = process.env.GITHUB_STEP_SUMMARY;
  try {
    if (stepSummary) await appendFile(stepSummary, `${reports['summary.md']()}\n`);
  } catch (error) {
    problems.set('$GITHUB_STEP_SUMMARY', messageOf(error));
  }
  if (problems.size === 0) return undefined;
  const [reason] = problems.values();
  return `${[...problems.keys()].join(', ')} could not be written: ${reason}. The verdict stands. To draw the reports elsewhere, run \`no502 report\` on the run's folder with --out.`;
}

export async function writeCertificate(folder: string, certificate: Certificate): Promise<void> {
  await save('--out', join(folder, 'certificate.json'), toJson(certificate));
  await save('--out', join(folder, 'certificate.html'), certificateHtml(certificate));
}
