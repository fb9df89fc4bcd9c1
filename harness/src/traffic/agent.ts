import type { AgentCalls } from '../../wire/calls.ts';
import type { Address, Reply, Request } from '../../wire/plan.ts';
import type { Entry } from '../timeline/entries.ts';
import type { Recording } from '../timeline/timeline.ts';

/** An agent, wherever it runs. */
export interface Agent {
  call<M extends keyof AgentCalls>(
    method: M,
    ...args: Parameters<AgentCalls[M]>
  ): Promise<Awaited<ReturnType<AgentCalls[M]>>>;
  /** The agent's monotonic clock less the timeline's. */
  readonly offsetMs: number;
}

/** Has the agent send one request, which is not recorded. */
export async function askOne(
  agent: Agent,
  address: Address,
  request: Request,
  timeoutMs: number,
  keepBody = false,
): Promise<Reply & { ms: number }> {
  const [reply = { ms: 0 }] = await agent.call('ask', address, [request], timeoutMs, keepBody);
  return reply;
}

/** For a call whose answer nobody waits for. It is lost only when the run is over. */
export const tell = (call: Promise<unknown>): void => void call.catch(() => {});

export function recordFrom(timeline: Recording, entries: Entry[], offsetMs: number): void {
  for (const entry of entries) timeline.add({ ...entry, at: Math.round(entry.at - offsetMs) });
}
