import { formatSeconds } from '../../support/duration.ts';
import { countOf } from '../../support/numbers.ts';
import { formatCount, plural } from '../../support/text.ts';
import { isCurrent, type Pod } from '../../timeline/pods.ts';
import type { Blames } from '../blame.ts';
import type { Facts } from '../../analysis/facts.ts';
import { summarize } from '../../analysis/requests.ts';
import type { Cause } from '../../result/result.ts';
import { lastWords, placeOf, podsOfAll, sleepFix, sleepSecondsFor } from './wording.ts';

/** What a pod that is not ready has shown of why. */
function symptoms(pod: Pod | undefined): string {
  if (!pod) return '';
  const crash = pod.crashes.at(-1) ?? pod.exits.values().next().value;
  const probe = pod.events.findLast(({ reason }) => reason === 'Unhealthy')?.message;
  const symptom = crash ? `exited with ${crash.code} (${crash.reason})` : probe ? `says: ${probe}` : 'is not ready';
  return ` ${pod.state.name} ${symptom.replace(/\.?\s*$/, '.')}${lastWords(pod)}`;
}

const unready = ({ timeline }: Facts): Pod[] => timeline.pods.all().filter((pod) => isCurrent(pod) && !pod.state.ready);

const restFix =
  'Make the service healthy at rest. If the request is wrong, set --path, --method, --header or --expect-status; ' +
  'if it needs another service, add --with FILE; if it is slow, lower --rate or raise --ready-timeout.';

/** Failures too rare for the baseline to meet, which went on once every fault was over. */
export function unhealthyAtRest({ resting, unexplained }: Blames): Cause | undefined {
  if (!resting) return undefined;
  const failures = [...(unexplained?.failures ?? []), ...resting.failures];
  const evidence = `${plural(failures.length, 'request')} failed with no start or stop to explain it, and ${formatCount(resting.failures.length)} came after all had settled (${summarize(failures)}).`;
  return { id: 'unhealthy-baseline', evidence, fix: restFix };
}

export function unhealthyBaseline(facts: Facts, { baseline }: Blames): Cause | undefined {
  const { timeline } = facts;
  const halt = timeline.all('halt').find(({ why }) => why === 'unhealthy');
  if (!baseline && !halt) return undefined;
  const served = countOf(timeline.all('served').filter(({ at }) => at < facts.firstFaultAt));
  const failed = baseline?.failures ?? [];
  return {
    id: 'unhealthy-baseline',
    evidence: baseline
      ? `${formatCount(failed.length)} of ${plural(served + failed.length, 'request')} failed before any fault (${summarize(failed)}).`
      : halt!.reason + symptoms(unready(facts)[0]),
    fix: restFix,
  };
}

export function rolloutStuck(facts: Facts): Cause | undefined {
  const halt = facts.timeline.all('halt').find(({ why }) => why === 'stuck');
  if (!halt) return undefined;
  const [pod] = unready(facts);
  const container =
    pod?.state.containers.find(({ running }) => !running)?.name ?? facts.workload?.serving ?? pod?.specs[0]?.name;
  return {
    id: 'rollout-stuck',
    evidence: halt.reason + symptoms(pod),
    fix: `${placeOf(facts, container ? { container } : 'spec')}: make the new pods start and pass their readiness probe while the old ones still run. If they are only slow, raise --ready-timeout.`,
  };
}

/** It explains a failure, and is none by itself. */
export function hookFailed(facts: Facts): Cause | undefined {
  const failed = facts.shutdowns.filter(
    ({ endings, killedOnPurpose }) => !killedOnPurpose && endings.some(({ hookFailure }) => hookFailure),
  );
  const [first] = failed;
  if (!first) return undefined;
  const ending = first.endings.find((each) => each.hookFailure)!;
  const { spec, hookFailure } = ending;
  const error = hookFailure!.error
    ? ` The kubelet says: ${hookFailure!.error.replace(/.*unable to start container process: /s, '').slice(0, 300)}`
    : '';
  return {
    id: 'hook-failed',
    evidence:
      `In ${podsOfAll(failed.length, facts)}, the preStop hook (${spec.hook?.action}) failed ` +
      `${formatSeconds(Math.max(0, hookFailure!.at - first.deletedAt))} after deletion, and SIGTERM followed at once.${error}`,
    fix: `Mend the hook, or use the sleep action, which needs no program in the image. ${sleepFix(facts, first, ending, sleepSecondsFor(facts))}`,
  };
}
