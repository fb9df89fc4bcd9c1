import { reportStored } from '../commands/report/index.ts';
import type { Flags } from './flags.ts';
import { printRun } from './scenarios.ts';

export async function reportCommand(run: string, flags: Flags & { against?: string }): Promise<number> {
  return printRun(await reportStored(run, flags), flags);
}
