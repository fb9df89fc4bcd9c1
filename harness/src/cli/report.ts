import { setFlagsFromString } from 'node:v8';
import { reportStored } from '../commands/report/index.ts';
import type { Flags } from './flags.ts';
import { printRun } from './scenarios.ts';

export async function reportCommand(run: string, flags: Flags & { against?: string }): Promise<number> {
  // Nearly all that is read stays, so V8 would grow its young generation to 128 MB, and gain little by it.
  setFlagsFromString('--semi-space-growth-factor=1');
  // The checks make garbage in bulk, which would otherwise pile up to several times what is kept.
  setFlagsFromString('--heap-growing-percent=30');
  return printRun(await reportStored(run, flags), flags);
}
