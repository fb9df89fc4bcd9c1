import { within } from '../../analysis/facts.ts';
import type { Excuse } from './excuse.ts';

export const outage: Excuse<'outage'> = {
  id: 'outage',
  effect: 'none',
  because: 'while the scenario kept a dependency down',
  covers:
    ({ outages }) =>
    ({ failure: { at, ms } }) =>
      within(outages, at) || within(outages, at + ms),
};
