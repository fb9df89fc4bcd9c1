import { asText } from '../report/findings.ts';
import { reportStored } from '../run/stored.ts';
import type { Flags } from './flags.ts';
import { printRun } from './scenarios.ts';

export async function reportCommand(run: string, flags: Flags & { against?: string }): Promise<number> {
  const { problem, ...judged } = await reportStored(run, flags);
  const code = printRun(judged, flags);
  if (problem) process.stderr.write(`no502: ${asText(problem)}\n`);
  return code;
}
