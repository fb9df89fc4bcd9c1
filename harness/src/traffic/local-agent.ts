import { answer, createAgent } from '../../agent/agent.ts';
import type { Recording } from '../timeline/timeline.ts';
import { recordFrom, type Agent } from './agent.ts';

/** The agent, in this process. */
export function localAgent(timeline: Recording): Agent & Disposable {
  const offsetMs = performance.now() - timeline.now();
  const agent = createAgent((entries) => recordFrom(timeline, entries, offsetMs));
  const call: Agent['call'] = (method, ...args) => answer(agent, { method, args }) as never;
  return { call, offsetMs, [Symbol.dispose]: () => agent[Symbol.dispose]() };
}
