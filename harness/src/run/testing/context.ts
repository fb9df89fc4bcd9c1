import { onTestFinished, vi } from 'vitest';
import { Recording } from '../../timeline/timeline.ts';

/** A run of one workload on a fake clock, with one pod that has long been ready. The server agrees with the timeline. */
export function runContext({ scenario = {}, ...prepared } = {}) {
  vi.useFakeTimers();
  // Node's timers are disposable, and the fake ones are not.
  const repeat = setInterval;
  vi.stubGlobal('setInterval', (...args) => {
    const timer = repeat(...args);
    return { [Symbol.dispose]: () => clearInterval(timer) };
  });
  onTestFinished(() => void vi.unstubAllGlobals().useRealTimers());
  const [timeline, halted] = [new Recording(), new AbortController()];
  timeline.listen(({ kind }) => kind === 'halt' && halted.abort());
  const running = () => timeline.pods.all().filter(({ goneAt }) => goneAt === undefined);
  const pod = (name, state = {}, at?) =>
    timeline.record('pod', { pod: name, name, ready: true, containers: [{ running: true }], ...state }, at);
  pod('a', {}, -10_000);
  return {
    prepared: { among: 1, lagMs: 0, scenario: { readyTimeout: 60_000, ...scenario }, ...prepared },
    workload: {
      settledReplicas: async () => 1,
      pods: async () => running().map(({ id }) => ({ metadata: { uid: id } })),
    },
    members: {},
    timeline,
    signal: halted.signal,
    lifetime: new AbortController().signal,
    pod,
  };
}

/** When a phase ends on the fake clock, to the second, and the error that it ends with. */
export async function endOf(phase, run) {
  const ended = phase(run)
    .then(
      () => ({}),
      (error) => ({ error }),
    )
    .then((outcome) => ({ second: Math.round(run.timeline.now() / 1000), ...outcome }));
  await vi.advanceTimersByTimeAsync(100_000);
  return ended;
}
