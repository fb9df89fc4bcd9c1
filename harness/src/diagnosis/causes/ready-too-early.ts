import { formatSeconds } from '../../support/duration.ts';
import { largest } from '../../support/numbers.ts';
import { plural } from '../../support/text.ts';
import { summarize } from '../../analysis/requests.ts';
import { onPorts, whenBlamed } from '../traffic.ts';
import { listsUnreadyFix, placeOf } from '../wording.ts';

export const readyTooEarly = whenBlamed('ready-too-early', ({ failures, byPod }, facts) => {
  const longest = largest(
    [...byPod].map(([pod, own]) => own.at(-1)!.at - Math.min(pod.readyAt ?? Infinity, own[0]!.at)),
  );
  const { specs } = byPod.keys().next().value!;
  const { name, hasReadinessProbe } = specs.find((spec) => spec.name === facts.workload?.serving) ?? specs[0]!;
  const place = placeOf(facts, { container: name });
  if (facts.workload?.listsUnready) {
    return {
      evidence: `${plural(byPod.size, 'new pod')} got requests before being ready, since the Service lists such pods (${summarize(failures)}).`,
      fix: listsUnreadyFix,
    };
  }
  return {
    evidence:
      `${plural(byPod.size, 'new pod')} failed requests${onPorts(failures, facts)} for up to ${formatSeconds(longest)} after counting as ready (${summarize(failures)}). ` +
      `Container "${name}" has ${hasReadinessProbe ? 'a readiness probe that passed too soon' : 'no readiness probe'}.`,
    fix: hasReadinessProbe
      ? `${place}: point readinessProbe at an endpoint that succeeds only once the service can do its real work.`
      : `${place}, with a path that succeeds only once the service can work:\n  readinessProbe: { httpGet: { path: /health/ready, port: ${facts.workload?.port} }, periodSeconds: 2 }`,
  };
});
