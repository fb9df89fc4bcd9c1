import { tolerances } from '../../analysis/tolerances.ts';
import type { Excuse } from './excuse.ts';

export const agentStall: Excuse<'agent-stall'> = {
  id: 'agent-stall',
  effect: 'inconclusive',
  because: 'while the agent itself stood still',
  covers({ timeline }) {
    const stalls = timeline.all('stall').filter(({ ms }) => ms >= tolerances.stallMs);
    return ({ failure: { at, ms, error } }) =>
      (error === 'timeout' || error === 'unreachable') &&
      stalls.some((stall) => stall.at < at + ms && stall.at + stall.ms > at);
  },
};
