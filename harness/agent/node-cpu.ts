import { readFileSync } from 'node:fs';

/** Gives a function that tells what share of the node's CPU was idle since its last call. Only Linux tells that. */
export function idleMeter(): () => number | undefined {
  if (process.platform !== 'linux') return () => undefined;
  const read = (): { idle: number; all: number } => {
    const ticks = readFileSync('/proc/stat', 'latin1').split(/\s+/, 9).slice(1).map(Number);
    // Time at a lowered priority is not to spare: a pod that requests no CPU ranks lower still.
    const [, , , idle = 0, waiting = 0] = ticks;
    return { idle: idle + waiting, all: ticks.reduce((sum, each) => sum + each) };
  };
  let last = read();
  return () => {
    const before = last;
    last = read();
    return last.all > before.all
      ? Math.round(((last.idle - before.idle) / (last.all - before.all)) * 100) / 100
      : undefined;
  };
}
