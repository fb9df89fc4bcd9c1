import { PassThrough } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Call, Message } from '../../wire/calls.ts';
import { Channel } from '../../wire/channel.ts';
import { controlPort } from '../../wire/plan.ts';
import { kubernetes, type Api } from '../cluster/api/api.ts';
import type { Recording } from '../timeline/timeline.ts';
import { recordFrom, type Agent } from './agent.ts';

const silenceMs = 10_000;

/** The connection to an agent's pod, through port forwarding. It is made again whenever it drops, until `signal`. */
export class AgentLink {
  offsetMs = 0;
  /** One for each workload. They share a clock. */
  readonly #timelines: [Recording, ...Recording[]];
  readonly #signal: AbortSignal;
  readonly #channel: Channel<Call, Message>;
  readonly #calls = new Map<number, PromiseWithResolvers<unknown>>();
  #lastId = 0;
  #heardAt = performance.now();
  #quickestMs = Infinity;

  constructor(timelines: [Recording, ...Recording[]], signal: AbortSignal) {
    this.#timelines = timelines;
    this.#signal = signal;
    this.#channel = new Channel(
      (message) => this.#receive(message),
      (count) =>
        timelines.forEach((each) => each.record('gap', { reason: `${count} of the agent's records were lost.` })),
    );
    signal.addEventListener('abort', () => this.#calls.forEach(({ reject }) => reject(signal.reason)));
  }

  /** The agent, for the workload whose timeline has this place. */
  agentFor(workload: number): Agent {
    const offsetMs = (): number => this.offsetMs;
    return {
      get offsetMs() {
        return offsetMs();
      },
      call: async (method, ...args) => {
        this.#signal.throwIfAborted();
        const [id, reply] = [++this.#lastId, Promise.withResolvers<unknown>()];
        this.#calls.set(id, reply);
        this.#channel.send({ id, method, args, workload });
        return (await reply.promise) as never;
      },
    };
  }

  /** `dropped` is told how long the agent has been silent, and throws to give it up. */
  async keepConnected(
    api: Api,
    namespace: string,
    pod: string,
    dropped: (silentMs: number) => Promise<void>,
  ): Promise<void> {
    const forwarder = new (await kubernetes()).PortForward(api.config);
    while (!this.#signal.aborted) {
      const [input, output, errors] = [new PassThrough(), new PassThrough(), new PassThrough()];
      const opening = forwarder
        .portForward(namespace, pod, [controlPort], input, errors, output)
        .catch(() => undefined);
      const socket = await Promise.race([opening, sleep(silenceMs, undefined, { ref: false })]);
      if (socket && typeof socket !== 'function') {
        const openedAt = performance.now();
        const ended = Promise.withResolvers<void>();
        const isOver = (): boolean =>
          this.#signal.aborted || performance.now() - Math.max(openedAt, this.#heardAt) > silenceMs;
        using _watchdog = setInterval(() => isOver() && ended.resolve(), 50);
        socket.on('close', () => ended.resolve());
        errors.on('data', () => ended.resolve());
        this.#channel.attach(input, output);
        await ended.promise;
        output.destroy();
        socket.terminate();
      }
      if (!this.#signal.aborted) await dropped(performance.now() - this.#heardAt);
      await sleep(25);
    }
  }

  /** Compares clocks. Only a quick round trip says much, so slow ones are passed over. */
  async synchronize(): Promise<void> {
    const [timeline] = this.#timelines;
    const sentAt = timeline.now();
    const { monotonic, wall } = await this.agentFor(0).call('clock');
    const tripMs = timeline.now() - sentAt;
    this.#quickestMs = Math.min(this.#quickestMs + 0.1, tripMs);
    if (tripMs > this.#quickestMs + 1) return;
    const middle = sentAt + tripMs / 2;
    const known = timeline.last('clock')?.offsetMs;
    const offsetMs = Math.round(wall - timeline.startedAt.getTime() - middle);
    this.offsetMs = monotonic - middle;
    if (tripMs < 500 && (known === undefined || Math.abs(offsetMs - known) > 20))
      for (const each of this.#timelines) each.record('clock', { offsetMs });
  }

  #receive(message: Message): void {
    this.#heardAt = performance.now();
    if ('entries' in message)
      return recordFrom(this.#timelines[message.workload] ?? this.#timelines[0], message.entries, this.offsetMs);
    this.#calls.get(message.id)?.resolve(message.result);
    this.#calls.delete(message.id);
  }
}
