import type { Endpoint } from '../../wire/plan.ts';
import type { Recording } from '../timeline/timeline.ts';
import { tell, type Agent } from './agent.ts';

/** Keeps the agents told of the ready endpoints. */
export function followEndpoints(agents: Agent[], timeline: Recording, ready: () => Endpoint[]): Disposable {
  function route(at: number): void {
    for (const agent of agents) tell(agent.call('route', at + agent.offsetMs, ready()));
  }
  route(timeline.now());
  return timeline.listen((entry) => entry.kind === 'endpoints' && route(entry.at));
}
