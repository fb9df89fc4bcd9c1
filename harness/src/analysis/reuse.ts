import type { Failed } from './facts.ts';
import { tolerances } from './tolerances.ts';

/** How long a request on a reused connection lasted, less the time for which the agent stood still. */
export const awakeMs = ({ ms, reuse }: Failed): number => ms - (reuse?.stalledMs ?? 0);

/** The server never read it, or closed so soon that it cannot have been at work on it. */
export const wasNotBegun = (failure: Failed): boolean =>
  failure.reuse !== undefined &&
  (failure.reuse.unread || awakeMs(failure) <= failure.reuse.usualMs * tolerances.readRaceShare);
