import { setTimeout as sleep } from 'node:timers/promises';
import { dealer } from '../../wire/mix.ts';
import { accepts, withKey, type Address, type PlannedRequest, type Reply } from '../../wire/plan.ts';
import { formatSeconds } from '../support/duration.ts';
import type { Agent } from './agent.ts';
import type { Draft } from './requests.ts';

/** The service does not work at rest. */
export class Unhealthy extends Error {}

export interface WarmUp {
  agent: Agent;
  timeoutMs: number;
  /** How long a port may stay closed. */
  patienceMs: number;
  keyPrefix: string;
  mostRate: number;
  signal: AbortSignal;
}

export const describe = ({ protocol, method, path }: PlannedRequest): string =>
  `${protocol === 'http' ? method : protocol} ${path.replace(/\?.*/, '?…')}`;

const isWrongRequest = ({ status = 0 }: Reply): boolean => status >= 400 && status < 500;

/** Waits for one success, and gives the request that had it: the first of the draft's paths that the service knows. */
export async function firstSuccess(
  warmUp: WarmUp,
  who: string,
  address: Address,
  draft: Draft,
): Promise<PlannedRequest & { restMs: number }> {
  const { agent, timeoutMs, patienceMs, keyPrefix, signal } = warmUp;
  const { paths, ...base } = draft;
  const startedAt = performance.now();
  for (;;) {
    let [request, reply]: [PlannedRequest, Reply & { ms: number }] = [base, { ms: 0 }];
    for (const path of paths) {
      request = { ...base, path };
      reply = (
        await agent.call('ask', address, [withKey(request, `${keyPrefix}-${crypto.randomUUID()}`)], timeoutMs)
      )[0]!;
      if (!reply.error && accepts(request, reply.status!)) return { ...request, restMs: reply.ms };
      if (!isWrongRequest(reply)) break;
    }
    // A service that is starting refuses, or answers 5xx. One that dislikes the request will go on disliking it.
    const limitMs = isWrongRequest(reply) || reply.error === 'invalid' ? 3000 : reply.status ? 20_000 : patienceMs;
    const waitedMs = performance.now() - startedAt;
    if (waitedMs > Math.min(limitMs, patienceMs)) {
      const got = [reply.status ?? reply.error, reply.detail].filter(Boolean).join(' ');
      throw new Unhealthy(
        `${describe(request)} to ${who} failed for ${formatSeconds(waitedMs)} before any fault (${got}).`,
      );
    }
    await sleep(50, undefined, { signal });
  }
}

export const slowestRestMs = (requests: PlannedRequest[]): number =>
  Math.max(...requests.map(({ restMs = 0 }) => restMs));

export const defaultRate = 300;

/**
 * The most that is wanted, or half of what the pods can take with one of them gone. Bursts that grow go to one pod, until
 * it has shown that it can hold its share, or has begun to queue them.
 */
export async function sustainableRate(
  warmUp: WarmUp,
  address: Address,
  requests: PlannedRequest[],
  pods: number,
): Promise<number> {
  const survivors = Math.max(1, pods - 1);
  const share = warmUp.mostRate / survivors;
  const next = dealer(requests, `${warmUp.keyPrefix}-burst`);
  async function burst(size: number): Promise<{ ms: number; perSecond: number; shed: boolean }> {
    const sent = Array.from({ length: size }, next);
    const replies = await warmUp.agent.call('ask', address, sent, warmUp.timeoutMs);
    const ms = Math.max(...replies.map((reply) => reply.ms));
    const served = replies.filter(({ error, status }, index) => !error && accepts(sent[index]!, status!)).length;
    return { ms, perSecond: (served / ms) * 1000, shed: served < size };
  }

  const aloneMs = slowestRestMs(requests);
  let [best, quickestMs, doubts] = [1000 / aloneMs, aloneMs, 0];
  for (let size = 8; ;) {
    const { ms, perSecond, shed } = await burst(size);
    best = Math.max(best, perSecond);
    quickestMs = Math.min(quickestMs, ms);
    const enough = Math.max(32, Math.ceil((share * quickestMs * 1.3) / 1000));
    const queued = shed || ms > quickestMs * 2.5 + 100;
    if (best >= share * 2 || (!queued && size >= enough)) return warmUp.mostRate;
    // A short delay may be the machine's, and then it does not last.
    if (queued && !shed && ms < 1500 && doubts++ < 3) continue;
    if (queued || size >= 512) return Math.max(3, Math.floor((best * survivors) / 2));
    else size = Math.min(size * 10, enough, 512);
  }
}
