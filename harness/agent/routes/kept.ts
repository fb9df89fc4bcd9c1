import { addressOf, type Endpoint, type Plan, type PlannedRequest } from '../../wire/plan.ts';
import { isStream } from '../../wire/protocols.ts';
import type { EndpointHistory } from '../endpoints.ts';
import type { Recorder } from '../recorder.ts';
import { Pool } from './pool.ts';
import { reusingClient, type ReusingClient } from './reuse.ts';
import type { Admits, Answered, Sender } from './route.ts';

/** A client that holds its connections for as long as each pod allows, and opens new ones only to ready pods. */
export class KeptRoute implements Sender {
  readonly client: ReusingClient;
  readonly #plan: Plan;
  readonly #endpoints: EndpointHistory;
  readonly #recorder: Recorder;
  readonly #admits: Admits;
  readonly #pools = new Map<string, Pool>();
  #turns: [pod: string, Pool][] = [];

  constructor(plan: Plan, endpoints: EndpointHistory, recorder: Recorder, admits: Admits) {
    this.client = reusingClient(plan, endpoints, recorder);
    this.#plan = plan;
    this.#endpoints = endpoints;
    this.#recorder = recorder;
    this.#admits = admits;
  }

  send(request: PlannedRequest, answered: Answered): boolean {
    if (isStream(request)) return false;
    const turn = this.#next(request);
    if (!turn) {
      // With no Service there is no capacity to lose: a lone container is simply stopping.
      if (this.#plan.standalone) return false;
      answered({ error: 'no-endpoint' });
      return true;
    }
    const [pod, pool] = turn;
    if (!this.#admits(pod)) return false;
    this.client.send(pool, pod, request, (reply, ...rest) => {
      if (!reply.error && request.port === undefined)
        this.#recorder.observe(pod, 'keepalive', reply.closing ? 'off' : 'on');
      answered(reply, ...rest);
    });
    return true;
  }

  close(): void {
    for (const pool of this.#pools.values()) pool.close();
  }

  /** Each pod has its turn: a ready one always, and another while it has a free connection. */
  #next(request: PlannedRequest): [pod: string, Pool] | undefined {
    const ready = this.#endpoints.now;
    for (let rounds = 0; rounds < 2; rounds++) {
      for (let turn; (turn = this.#turns.pop());) {
        const [pod, pool] = turn;
        if (pool.canReuse(request) || ready.some((each) => each.pod === pod)) return turn;
      }
      for (const [pod, pool] of this.#pools) if (!pool.open) this.#pools.delete(pod);
      for (const endpoint of ready) if (!this.#pools.has(endpoint.pod)) this.#addPool(endpoint);
      this.#turns = [...this.#pools];
    }
    return undefined;
  }

  #addPool(endpoint: Endpoint): void {
    const [{ pod }, { requests }] = [endpoint, this.#plan];
    const ended = this.#recorder.ended.bind(this.#recorder, pod, { port: requests[0]?.port });
    this.#pools.set(pod, new Pool(addressOf(endpoint, this.#plan), ended));
  }
}
