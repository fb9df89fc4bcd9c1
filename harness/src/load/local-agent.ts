import { createAgent, type AgentCalls } from '../../agent/agent.ts';
import type { Recording } from '../timeline/timeline.ts';
import { recordFrom, type Agent } from './link.ts';

/** The agent, in this process. */
export function localAgent(timeline: Recording): Agent & Disposable {
  const offsetMs = performance.now() - timeline.now();
  const agent = createAgent((entries) => recordFrom(timeline, entries, offsetMs));
  const call = async (method: keyof AgentCalls, ...args: unknown[]) =>
    (await (agent[method] as (...given: unknown[]) => unknown)(...args)) as never;
  return { call, offsetMs, [Symbol.dispose]: () => agent[Symbol.dispose]() };
}
