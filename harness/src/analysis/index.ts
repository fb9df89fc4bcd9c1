import type { Timeline } from '../timeline/timeline.ts';
import { drainsOf, type Drains } from './drain.ts';
import { factsOf, type Facts } from './facts.ts';
import { incidentsOf, type Incident } from './incidents.ts';
import type { Neighbour } from './neighbours.ts';

/** What happened in a run, with nothing yet said of whose fault it is. */
export interface Analysis extends Facts {
  incidents: Incident[];
  drains: Drains;
  /** The other workloads of the run. */
  neighbours: Neighbour[];
}

export function analyse(timeline: Timeline): Analysis {
  const facts = factsOf(timeline);
  return { ...facts, incidents: incidentsOf(facts), drains: drainsOf(facts), neighbours: [] };
}
