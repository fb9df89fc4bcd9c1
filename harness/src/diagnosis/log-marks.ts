import { cleanExitCodes } from '../analysis/facts.ts';
import { shutdownMention } from '../timeline/shutdown-log.ts';
import { stacks } from './cures/stacks.ts';
import { npmGotSignal } from './cures/wrapper.ts';

const marks = [npmGotSignal, ...stacks.flatMap(({ logs }) => logs ?? [])];

/** All that is read of a log line when its container ended well: words of a shutdown, and those that show the stack. */
export function marksOf(line: string): string | undefined {
  const found = [marks.map((mark) => mark.exec(line)?.[0]).find(Boolean), shutdownMention(line)].filter(Boolean);
  return found.length > 0 ? found.join(' … ') : undefined;
}

export const endedBadly = (exit: { code: number } | undefined): boolean =>
  exit !== undefined && !cleanExitCodes.includes(exit.code);
