import type { Recording } from '../timeline/timeline.ts';
import { tell, type Agent } from './agent.ts';

/** Keeps the agents told of the ready endpoints. `addresses` has them by pod, and is kept current by the caller. */
export function followEndpoints(
  agents: Agent[],
  timeline: Recording,
  addresses: ReadonlyMap<string, string>,
): Disposable {
  function route(at: number): void {
    const ready = [...addresses].map(([pod, ip]) => ({ pod, ip }));
    for (const agent of agents) tell(agent.call('route', at + agent.offsetMs, ready));
  }
  route(timeline.now());
  return timeline.listen((entry) => entry.kind === 'endpoints' && route(entry.at));
}
