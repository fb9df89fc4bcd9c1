import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Observable } from '../wire/outcomes.ts';
import { plainGet, portOf, type Address, type WatchedPod, type PollPlan } from '../wire/plan.ts';
import { replyOfError } from './protocols/connection.ts';
import { ask } from './protocols/index.ts';
import type { Recorder } from './recorder.ts';

const periodsMs = { port: 40, ready: 80, live: 80, metric: 80, answer: 200, inFlight: 100 };
const timeoutMs = 2000;
/** The loops of every workload's poller. */
let allLoops = 0;

/** Asks starting and terminating pods directly, on single connections, since a held one would change the shutdown. */
export class PodPoller {
  readonly #recorder: Recorder;
  readonly #loops = new Set<string>();
  #pods = new Map<string, WatchedPod>();

  constructor(recorder: Recorder) {
    this.#recorder = recorder;
  }

  watch(plan: PollPlan, pods: WatchedPod[]): void {
    this.#pods = new Map(pods.map((watched) => [watched.pod, watched]));
    for (const watched of pods) {
      const { pod, ip, closely, asks = plan.asks } = watched;
      const knockAt = (port: number) => () => knock({ host: ip, port: portOf(watched, port) });
      void this.#loop(pod, 'port', knockAt(plan.port));
      if (!closely) continue;
      for (const port of plan.otherPorts ?? []) void this.#loop(pod, 'port', knockAt(port), port);
      void this.#loop(pod, 'inFlight', () => Promise.resolve(this.#recorder.inFlightTo(pod)));
      for (const [of, { path, ...address }] of Object.entries(asks)) {
        void this.#loop(pod, of as keyof PollPlan['asks'], async () => {
          const sentAt = performance.now();
          const reply = await ask({ host: ip, ...address }, plainGet(path, plan.headers), {
            timeoutMs,
            keepBody: of === 'metric',
          });
          if (!reply.error && address.port === portOf(watched, plan.port)) this.#recorder.answered(pod, sentAt);
          return of === 'metric' ? readMetric(reply.body ?? '', plan.metricName) : (reply.error ?? reply.status);
        });
      }
    }
  }

  async #loop(
    pod: string,
    of: Observable & keyof typeof periodsMs,
    look: () => Promise<number | string | undefined>,
    port?: number,
  ) {
    if (this.#loops.has(pod + of + port)) return;
    this.#loops.add(pod + of + port);
    allLoops++;
    do {
      const askedAt = performance.now();
      const value = await look();
      // A SYN that a full queue dropped is sent again a second later, and it is that one which was refused.
      const resent = value === 'refused' && performance.now() - askedAt > 900;
      if (value !== undefined) this.#recorder.observe(pod, of, value, resent ? performance.now() : askedAt, port);
      if (value === 'open' && !this.#pods.get(pod)?.closely) break;
      // A wide rollout must not turn the poller into a load of its own.
      await sleep(periodsMs[of] * Math.max(1, (of === 'port' ? this.#loops.size : allLoops) / 30));
    } while (of === 'port' ? this.#pods.has(pod) : this.#pods.get(pod)?.closely);
    this.#loops.delete(pod + of + port);
    allLoops--;
  }
}

export function knock({ host, port, localPort }: Omit<Address, 'tls'>, timeout = timeoutMs): Promise<string> {
  return new Promise((resolve) => {
    const answer = (value: string): void => {
      socket.destroy();
      resolve(value);
    };
    const socket = connect({ host, port, localPort, timeout })
      .on('connect', () => answer('open'))
      .on('timeout', () => answer('unreachable'))
      .on('error', (error) => answer(replyOfError(error).error!));
  });
}

const labels = /[ \t]*\{(?:[^"}\n]|"(?:[^"\\]|\\.)*")*\}/;

/** A gauge's value, or a summary's sum. Of several series the largest is the whole, and the others its phases. */
export function readMetric(text: string, name: string): number | undefined {
  const sample = new RegExp(`^[ \\t]*${RegExp.escape(name)}(?:_sum)?(?:${labels.source}|[ \\t])[ \\t]*(\\S+)`, 'gm');
  const values = text
    .matchAll(sample)
    .map(([, value]) => Number(value))
    .filter(Number.isFinite)
    .toArray();
  return values.length > 0 ? Math.max(...values) : undefined;
}
