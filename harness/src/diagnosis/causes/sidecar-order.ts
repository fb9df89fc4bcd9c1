import { summarize } from '../../analysis/requests.ts';
import { formatRange } from '../../support/duration.ts';
import { cure } from '../cures/cure.ts';
import { proxyStopsFirst } from '../cures/timing.ts';
import { stoppedTooEarly } from '../sidecar-order.ts';
import { eachShutdown, endOf, whenBlamed } from '../traffic.ts';
import { podsOfAll } from '../wording.ts';
import { hasSome } from '../../support/lists.ts';

export const sidecarOrder = whenBlamed('sidecar-order', (blamed, facts) => {
  const pods = eachShutdown(blamed, facts).flatMap(([shutdown, [first]]) => {
    const early = stoppedTooEarly(shutdown, first);
    const stayer = early === shutdown.main ? shutdown.endings[0] : shutdown.main;
    return early && stayer ? { shutdown, early, stayer, beganAt: endOf(first) } : [];
  });
  if (!hasSome(pods)) return undefined;
  const { shutdown, early, stayer, beganAt } = pods[0];
  const since = (timeOf: (pod: (typeof pods)[number]) => number): string =>
    formatRange(pods.map((pod) => Math.max(0, timeOf(pod) - pod.shutdown.deletedAt)));
  const together = early !== shutdown.main && beganAt >= stayer.signalAt - 250;
  return {
    evidence:
      `In ${podsOfAll(blamed.byPod.size, facts)}, container "${early.spec.name}" was stopped ${since((pod) => pod.early.signalAt)} after deletion, while ` +
      `"${stayer.spec.name}" ran until ${since((pod) => pod.stayer.exit?.at ?? pod.shutdown.exitAt)}. Errors began at ${since((pod) => pod.beganAt)} (${summarize(blamed.failures)}).` +
      (together
        ? ` By then "${stayer.spec.name}" had its own signal: if it does not use "${early.spec.name}", its drain is at fault.`
        : ''),
    ...(early === shutdown.main
      ? cure(
          facts,
          'It takes the traffic, so it must outlast the lag and drain first.',
          proxyStopsFirst(shutdown, stayer.spec.name, facts),
        )
      : cure(facts, { type: 'move', container: early.spec.name, to: 'initContainers' })),
  };
});
