import { setTimeout as sleep } from 'node:timers/promises';
import { dealer } from '../../wire/mix.ts';
import { details } from '../../wire/outcomes.ts';
import { errorOf, mostHeaderBytes, withKey, type Address, type PlannedRequest, type Reply } from '../../wire/plan.ts';
import { InputError } from '../support/errors.ts';
import { formatSeconds } from '../support/duration.ts';
import { askOne, type Agent } from './agent.ts';
import type { Draft } from './requests.ts';

/** The service does not work at rest. */
export class Unhealthy extends Error {
  /** The last request that was tried, and what came back. */
  tried?: { request: PlannedRequest; reply: Reply };
}

/** A port speaks none of the protocols that no502 knows. */
export class UnknownProtocol extends InputError {}

export const askForLess = 'To judge the exits alone, with no traffic, pass --exits-only.';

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

/** It accepted the connection, and then said something else or hung up without a word. */
const speaksOtherwise = ({ error, status, unanswered }: Reply, { protocol }: PlannedRequest): boolean =>
  status === undefined &&
  (error === 'invalid' || (error === 'cut' && (protocol !== 'http' || unanswered !== undefined)));

/** A service that is starting refuses, or answers 5xx. One that dislikes the request will go on disliking it. */
function patienceFor(reply: Reply, request: PlannedRequest): number {
  if (isWrongRequest(reply) || reply.error === 'invalid') return 3000;
  return reply.status || speaksOtherwise(reply, request) ? 20_000 : Infinity;
}

/** For `.catch`: a port that does not speak the request's protocol is a mistake in the input, and no ill health. */
export function refuseOtherProtocol(error: unknown): never {
  const tried = error instanceof Unhealthy && error.tried;
  if (tried && tried.reply.detail === details.headersTooLarge)
    throw new InputError(
      `The reply to ${describe(tried.request)} has over ${mostHeaderBytes >> 10} KiB of headers, which is more than no502 reads. Name another request with --path.`,
    );
  if (!tried || !speaksOtherwise(tried.reply, tried.request)) throw error;
  throw new UnknownProtocol(
    `The port does not speak ${tried.request.protocol}: ${error.message} ` +
      `Name its protocol with --protocol or --https, or another port with --port. ${askForLess}`,
  );
}

/** Waits for one success, and gives the request that had it: the first of the draft's paths that the service knows. */
export async function firstSuccess(
  warmUp: WarmUp,
  who: string,
  address: Address,
  draft: Draft,
): Promise<PlannedRequest & { restMs: number }> {
  const { agent, timeoutMs, patienceMs, keyPrefix, signal } = warmUp;
  const { paths, isNamed: _, ...base } = draft;
  const startedAt = performance.now();
  for (;;) {
    let [request, reply]: [PlannedRequest, Reply & { ms: number }] = [base, { ms: 0 }];
    for (const path of paths) {
      request = { ...base, path };
      reply = await askOne(agent, address, withKey(request, `${keyPrefix}-${crypto.randomUUID()}`), timeoutMs);
      const restServer = /^[\w.-]{1,30}/.exec(reply.server ?? '')?.[0];
      if (!errorOf(request, reply)) return { ...request, restMs: reply.ms, restStatus: reply.status, restServer };
      if (!isWrongRequest(reply)) break;
    }
    const waitedMs = performance.now() - startedAt;
    if (waitedMs > Math.min(patienceFor(reply, request), patienceMs)) {
      const detail = errorOf(request, reply) === 'body' ? 'without the text of --expect-body' : reply.detail;
      const got = [reply.status ?? reply.error, detail].filter(Boolean).join(' ');
      const message = `${describe(request)} to ${who} failed for ${formatSeconds(waitedMs)} before any fault (${got}).`;
      throw Object.assign(new Unhealthy(message), { tried: { request, reply } });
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
    const served = replies.filter((reply, index) => !errorOf(sent[index]!, reply)).length;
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
