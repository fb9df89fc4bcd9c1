import type { Route } from '../../../wire/routes.ts';
import type { Failed } from '../../analysis/facts.ts';
import { outcomeOf } from '../../analysis/requests.ts';
import { foundNoEndpoint } from '../../analysis/turned-away.ts';
import type { Findings } from '../../diagnosis/cause.ts';
import type { Pod } from '../../timeline/pods.ts';

/** Failed requests that are alike. The chart and both tables are drawn from these, so that they agree. */
export interface FailureGroup {
  blame: string;
  pod: Pod | undefined;
  /** The pod's name, or why there is none. */
  where: string;
  route: Route;
  outcome: string;
  /** In the order that they were sent. */
  failures: Failed[];
}

export function failureGroupsOf(findings: Findings): FailureGroup[] {
  // A request that met the idle race was answered after all.
  const { 'idle-race': _, ...blames } = findings.blames;
  const groups = new Map<string, FailureGroup>();

  function add(blame: string, met: Pod | undefined, failure: Failed): void {
    const hadNone = foundNoEndpoint(failure, findings);
    const [pod, route, outcome] = [hadNone ? undefined : met, failure.route, outcomeOf(failure)];
    const key = `${blame} ${pod?.id} ${hadNone} ${!failure.pod} ${route} ${outcome}`;
    const group = groups.get(key);
    if (group) return void group.failures.push(failure);
    const name = pod && (failure.pod ? pod.state.name : `${pod.state.name} (inferred)`);
    const where = name ?? (hadNone ? 'none was ready' : 'unknown');
    groups.set(key, { blame, pod, where, route, outcome, failures: [failure] });
  }

  for (const [blame, { failures, byPod }] of Object.entries(blames)) {
    let placed = 0;
    for (const [pod, own] of byPod) {
      placed += own.length;
      for (const failure of own) add(blame, pod, failure);
    }
    if (placed === failures.length) continue;
    const withPod = new Set(byPod.values().flatMap((own) => own));
    for (const failure of failures) if (!withPod.has(failure)) add(blame, undefined, failure);
  }
  for (const { failures } of groups.values()) failures.sort((one, other) => one.at - other.at);
  return [...groups.values()];
}
