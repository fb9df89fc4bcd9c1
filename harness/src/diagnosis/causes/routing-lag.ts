import { formatSeconds } from '../../support/duration.ts';
import { largest, smallest } from '../../support/numbers.ts';
import { isViaGateway, isViaIngress } from '../../../wire/routes.ts';
import type { Facts } from '../../analysis/facts.ts';
import { summarize } from '../../analysis/requests.ts';
import { stoppedAtOn, type Shutdown } from '../../analysis/shutdowns.ts';
import type { Blamed } from '../blame.ts';
import type { Explainer, Explanation, Findings } from '../cause.ts';
import { eachShutdown, endOf, onPorts } from '../traffic.ts';
import { listsUnreadyFix, podsOfAll, sleepFix, sleepSecondsFor } from '../wording.ts';

export const routingLag: Explainer = (findings) => {
  const blamed = findings.blames['routing-lag'];
  return blamed ? withFailures(blamed, findings) : withNoFailure(findings);
};

function withFailures(blamed: Blamed, facts: Facts): Explanation {
  const pods = eachShutdown(blamed, facts).map(([shutdown, own]) => {
    const stoppedAt = Math.min(stoppedAtOn(shutdown, own[0]!.port) ?? Infinity, smallest(own.map(endOf)));
    return {
      shutdown,
      after: Math.max(0, stoppedAt - shutdown.deletedAt),
      more: Math.max(0, own.at(-1)!.at - stoppedAt),
    };
  });
  const sleep = Math.max(
    sleepSecondsFor(facts),
    Math.ceil(largest(pods.map(({ after, more }) => after + more)) / 1000) + 2,
  );
  const { failures } = blamed;
  const viaGateway = failures.some(isViaGateway);
  const sender = failures.some(isViaIngress) ? 'the ingress' : viaGateway ? 'the gateway' : 'the Service';
  return {
    evidence:
      `${podsOfAll(pods.length, facts)} stopped listening${onPorts(failures, facts)} ${formatSeconds(smallest(pods.map(({ after }) => after)))} after deletion, and ` +
      `${sender} sent to ${pods.length === 1 ? 'it' : 'them'} for ${formatSeconds(largest(pods.map(({ more }) => more)))} more (${summarize(failures)}).`,
    fix: fixFor(pods[0]!.shutdown, sleep, facts),
  };
}

/** A pod whose requests failed, or that was killed, has its own cause, which also explains its port. */
function withNoFailure(findings: Findings): Explanation | undefined {
  const { decision, settings } = findings;
  const failing = new Set(decision.unexcused.map(({ pod }) => pod));
  const early = decision.violations.closedWithinLag.filter(({ pod, main }) => !failing.has(pod) && !main.killed);
  const [first] = early;
  if (!first) return undefined;
  return {
    evidence: `${podsOfAll(early.length, findings)} closed a port within the routing lag of ${formatSeconds(settings.lagMs)}. No probe met the gap, and any request that did would fail.`,
    fix: fixFor(first, sleepSecondsFor(findings), findings),
  };
}

function fixFor(shutdown: Shutdown, sleep: number, facts: Facts): string {
  if (facts.workload?.listsUnready) return listsUnreadyFix;
  if (shutdown.main.hookFailure)
    return `This follows from the failed hook, which must hold SIGTERM back for ${sleep} s.`;
  return sleepFix(facts, shutdown, shutdown.main, sleep);
}
