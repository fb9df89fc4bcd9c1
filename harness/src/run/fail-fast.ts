import { nameOf } from '../analysis/neighbours.ts';
import { findingsOfAll } from '../diagnosis/index.ts';
import { provenCause } from '../result/fail-fast.ts';
import type { ApplicationContext } from './context.ts';
import { isGoing } from './halt.ts';

const everyMs = 250;

/** Halts every workload once the failure of one is proven. */
export function failFast({ runs }: ApplicationContext): Disposable {
  return setInterval(() => {
    const hasExited = runs.some(({ timeline }) =>
      timeline.pods.all().some(({ deletion, exits }) => deletion && exits.size > 0),
    );
    if (!hasExited || !runs.some(isGoing)) return;
    const failed = findingsOfAll(runs.map(({ timeline }) => timeline)).find(provenCause);
    if (!failed) return;
    const reason = `The run stopped early, once ${nameOf(failed)} had failed.`;
    for (const { timeline } of runs.filter(isGoing)) timeline.record('halt', { why: 'fail-fast', reason });
  }, everyMs);
}
