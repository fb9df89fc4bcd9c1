import { formatSeconds } from '../../support/duration.ts';
import { summarize } from '../../analysis/requests.ts';
import { stoppedTooEarly } from '../sidecar-order.ts';
import { eachShutdown, endOf, whenBlamed } from '../traffic.ts';
import { placeOf, podsOfAll, sleepFix, sleepSecondsFor } from '../wording.ts';

export const sidecarOrder = whenBlamed('sidecar-order', (blamed, facts) => {
  const pods = eachShutdown(blamed, facts);
  const [shutdown, [first]] = pods[0]!;
  const early = stoppedTooEarly(shutdown, first!)!;
  const stayer = early === shutdown.main ? shutdown.endings[0]! : shutdown.main;
  const since = (at: number): string => formatSeconds(Math.max(0, at - shutdown.deletedAt));
  const together = early !== shutdown.main && endOf(first!) >= stayer.signalAt - 250;
  return {
    evidence:
      `In ${podsOfAll(pods.length, facts)}, container "${early.spec.name}" was stopped ${since(early.signalAt)} after deletion, while ` +
      `"${stayer.spec.name}" ran until ${since(stayer.exit?.at ?? shutdown.exitAt)}. Errors began at ${since(endOf(first!))} (${summarize(blamed.failures)}).` +
      (together
        ? ` By then "${stayer.spec.name}" had its own signal: if it does not use "${early.spec.name}", its drain is at fault.`
        : ''),
    // As a native sidecar, a proxy in front would outlive the application, and answer 502 on its open connections.
    fix:
      early === shutdown.main
        ? `It takes the traffic, so it must outlast the lag and drain first. ${sleepFix(facts, shutdown, early, sleepSecondsFor(facts))}\nThen have "${stayer.spec.name}" sleep a few seconds longer than that.`
        : `${placeOf(facts, { container: early.spec.name })}: give it a preStop sleep that outlasts "${stayer.spec.name}". If it only helps that one, make it a native sidecar instead, which stops after the others. Move it to initContainers, with:\n  restartPolicy: Always`,
  };
});
