import type { Facts, Failed } from '../../analysis/facts.ts';
import { isRefusal } from '../../analysis/infer-pod.ts';
import { summarize } from '../../analysis/requests.ts';
import { startSeconds } from '../../policy/policy.ts';
import { formatRange } from '../../support/duration.ts';
import { plural } from '../../support/text.ts';
import type { ContainerSpec } from '../../timeline/entries.ts';
import { cure, type Step } from '../cures/cure.ts';
import { onPorts, whenBlamed } from '../traffic.ts';
import { placeOf } from '../wording.ts';
import { lastOf, type Some } from '../../support/lists.ts';

export const readyTooEarly = whenBlamed('ready-too-early', ({ failures, byPod }, facts) => {
  const { serving, listsUnready, service = '' } = facts.workload ?? {};
  if (listsUnready) {
    return {
      evidence: `${plural(byPod.size, 'new pod')} got requests before being ready, since the Service lists such pods (${summarize(failures)}).`,
      ...cure(facts, { type: 'ready-pods-only', service }),
    };
  }
  const spans = [...byPod].map(([pod, own]) => lastOf(own).at - Math.min(pod.readyAt ?? Infinity, own[0].at));
  const specs = byPod.keys().next().value?.specs ?? [];
  const spec = specs.find(({ name }) => name === serving) ?? specs[0];
  if (!spec) return undefined;
  return {
    evidence:
      `${plural(byPod.size, 'new pod')} failed requests${onPorts(failures, facts)} for ${formatRange(spans)} after counting as ready (${summarize(failures)}). ` +
      `Container "${spec.name}" has ${spec.hasReadinessProbe ? 'a readiness probe that passed too soon' : 'no readiness probe'}.`,
    ...cure(facts, stepsFor(spec, failures, facts)),
  };
});

/** A probe may ask only what the run has seen the pods answer. */
function stepsFor(
  { name: container, hasReadinessProbe, hasStartupProbe }: ContainerSpec,
  failures: Some<Failed>,
  facts: Facts,
): Step[] {
  const port = failures[0].port ?? facts.workload?.port;
  const wasOnlyClosed = failures.every(isRefusal);
  if (wasOnlyClosed && !hasReadinessProbe)
    return [{ type: 'fields', container, fields: { readinessProbe: { tcpSocket: { port }, periodSeconds: 2 } } }];
  const httpGet = failures[0].port === undefined && facts.load?.probeCheck;
  const check = wasOnlyClosed ? { tcpSocket: { port } } : httpGet && { httpGet };
  const inCode = `${hasReadinessProbe ? 'Make the' : 'Add a'} readiness probe ${hasReadinessProbe ? 'fail' : 'that fails'} until the pod can serve a real request`;
  if (!check || hasStartupProbe) return [`${placeOf(facts, { container })}: ${inCode.toLowerCase()}.`];
  const timeoutSeconds = Math.ceil((facts.load?.slowestMs ?? 0) / 1000) + 1;
  return [
    `${inCode}, or have a startup probe wait for that.`,
    {
      type: 'fields',
      container,
      fields: { startupProbe: { ...check, periodSeconds: 1, timeoutSeconds, failureThreshold: startSeconds } },
    },
  ];
}
