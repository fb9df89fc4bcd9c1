import { drain } from './drain.ts';
import { evidence } from './evidence.ts';
import { exits } from './exits.ts';
import { faults } from './faults.ts';
import { load } from './load.ts';
import { reach } from './reach.ts';
import { routing } from './routing.ts';

/** All that a run must have done to pass. */
export const obligations = { evidence, faults, load, reach, routing, drain, exits };
