import type { Facts, Span } from '../../analysis/facts.ts';
import type { Ending, Shutdown } from '../../analysis/shutdowns.ts';
import { killedWhile } from '../../diagnosis/kills.ts';
import type { Pod } from '../../timeline/pods.ts';
import type { Phase } from './data.ts';

export const spanOf = (from: number, to: number): Span | undefined =>
  to > from ? { from: Math.round(from), to: Math.round(to) } : undefined;

export function phasesBetween(starts: [Phase['phase'], number][], endsAt: number): Phase[] {
  return starts.flatMap(([phase, from], index) => {
    const span = spanOf(from, Math.min(starts[index + 1]?.[1] ?? endsAt, endsAt));
    return span ? { phase, ...span } : [];
  });
}

export const runningPhases = ({ readiness }: Pod, endsAt: number): Phase[] =>
  phasesBetween(
    readiness.map(({ ready, at }, index) => [ready ? 'ready' : index === 0 ? 'starting' : 'unready', at]),
    endsAt,
  );

/** A container that had to be killed is said to drain only if something showed that it did. */
function afterSignal(shutdown: Shutdown, ending: Ending, facts: Facts): Phase['phase'] {
  const doing = ending.killed ? killedWhile(shutdown, ending, facts) : 'slow';
  if (doing === 'ignored') return 'ignoring';
  return doing === 'slow' && ending.signalKnown ? 'draining' : 'stopping';
}

/** What one container did from its pod's deletion until `endsAt`. */
export function stoppingPhases(shutdown: Shutdown, ending: Ending, endsAt: number, facts: Facts): Phase[] {
  const { deletedAt } = shutdown;
  const { spec, signalAt } = ending;
  const hookMs = spec.hook ? (spec.hook.seconds ?? Infinity) * 1000 : 0;
  return phasesBetween(
    [
      ['hook', deletedAt],
      ['waiting', Math.min(deletedAt + hookMs, signalAt)],
      [afterSignal(shutdown, ending, facts), signalAt],
    ],
    endsAt,
  );
}
