import { isViaIngress } from '../../../wire/routes.ts';
import { findingsOf } from '../../diagnosis/index.ts';
import { stoppedTooEarly } from '../../diagnosis/sidecar-order.ts';
import { isGraceful, type Shutdown } from '../../analysis/shutdowns.ts';
import { largest, smallest } from '../../support/numbers.ts';
import type { Timeline } from '../../timeline/timeline.ts';

/** What a run showed of a workload's shutdown, at its worst. */
export interface Measurement {
  /** The assumed lag, or the real ingress's if that was seen to be longer. */
  lagMs: number;
  lagMeasured: boolean;
  /** How long the pods kept accepting, from the deletion and from SIGTERM. */
  acceptsMs: number;
  acceptsAfterSignalMs: number;
  /** From the deletion, and from SIGTERM, to the last exit. Absent if a kill cut that short, or none was seen. */
  exits?: { ms: number; afterSignalMs: number };
  hookFailed: boolean;
  /** Containers that stopped while another needed them. */
  stoppedEarly: string[];
}

export function measure(timeline: Timeline): Measurement {
  const facts = findingsOf(timeline);
  const { blames } = facts;
  const shutdowns = facts.shutdowns.filter(isGraceful);
  const stopOf = ({ stoppedAt, exitAt }: Shutdown): number => stoppedAt ?? exitAt;
  const ingressLags = [...(blames['routing-lag']?.byPod ?? [])].flatMap(([pod, failures]) =>
    failures.filter(isViaIngress).map(({ at }) => at - pod.deletion!.at),
  );
  const whole =
    shutdowns.length > 0 && shutdowns.every(({ endings }) => endings.every(({ exit, killed }) => exit && !killed));
  const stoppedEarly = [...(blames['sidecar-order']?.byPod ?? [])].map(
    ([pod, [first]]) => stoppedTooEarly(facts.shutdownOf(pod.id)!, first!)!.spec.name,
  );
  return {
    lagMs: Math.max(facts.settings.lagMs, largest(ingressLags)),
    lagMeasured: largest(ingressLags) > facts.settings.lagMs,
    acceptsMs: shutdowns.length > 0 ? smallest(shutdowns.map((each) => stopOf(each) - each.deletedAt)) : 0,
    acceptsAfterSignalMs: !whole
      ? 0
      : Math.max(0, smallest(shutdowns.map((each) => stopOf(each) - each.main.signalAt))),
    exits: !whole
      ? undefined
      : {
          ms: largest(shutdowns.map(({ exitAt, deletedAt }) => exitAt - deletedAt)),
          afterSignalMs: largest(
            shutdowns.map(
              ({ exitAt, endings, main }) =>
                exitAt - (stoppedEarly.length > 0 ? largest(endings.map(({ signalAt }) => signalAt)) : main.signalAt),
            ),
          ),
        },
    hookFailed: shutdowns.some(({ main }) => main.hookFailure),
    stoppedEarly: [...new Set(stoppedEarly)],
  };
}
