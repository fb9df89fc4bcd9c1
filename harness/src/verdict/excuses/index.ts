import { agentStall } from './agent-stall.ts';
import { forcedKill } from './forced-kill.ts';
import { halfRead } from './half-read.ts';
import { idleRace } from './idle-race.ts';
import { lateRoute } from './late-route.ts';
import { lostNode } from './lost-node.ts';
import { outage } from './outage.ts';
import { passedOn, passedOnInDoubt } from './passed-on.ts';
import { rateLimit } from './rate-limit.ts';
import { readiness } from './readiness.ts';
import { starvedNode } from './starved-node.ts';
import { unhealthyAtRest } from './unhealthy-at-rest.ts';
import { unprovenDrain } from './unproven-drain.ts';

/** All the excuses that there are. A request is counted under the first that covers it. */
export const excuses = [
  idleRace,
  outage,
  forcedKill,
  readiness,
  passedOn,
  agentStall,
  unprovenDrain,
  halfRead,
  rateLimit,
  lostNode,
  starvedNode,
  lateRoute,
  passedOnInDoubt,
  unhealthyAtRest,
];

export type ExcuseId = (typeof excuses)[number]['id'];
