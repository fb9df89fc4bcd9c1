import { isViaGateway, isViaIngress } from '../../../wire/routes.ts';
import type { Facts, Failed } from '../../analysis/facts.ts';
import { loadSeconds, summarize } from '../../analysis/requests.ts';
import { stoppedAtOn, type Shutdown } from '../../analysis/shutdowns.ts';
import { sleepSecondsFor } from '../../policy/policy.ts';
import { formatRange, formatSeconds } from '../../support/duration.ts';
import { largest, smallest } from '../../support/numbers.ts';
import type { Blamed } from '../blame.ts';
import type { Cure, Explainer, Explanation, Findings } from '../cause.ts';
import { cure } from '../cures/cure.ts';
import { longerSleep, policySleep, proxyStopsFirst } from '../cures/timing.ts';
import { applicationBehind } from '../sidecar-order.ts';
import { eachShutdown, endOf, onPorts } from '../traffic.ts';
import { podsOfAll } from '../wording.ts';
import { hasSome, lastOf } from '../../support/lists.ts';

/** A route that failed a request this close to the end of the load had not recovered. */
const stillFailingMs = 2000;

export const routingLag: Explainer = (findings) => {
  const blamed = findings.blames['routing-lag'];
  if (!blamed) return withNoFailure(findings);
  return neverRecovered(blamed, findings) ?? behindProxy(blamed, findings) ?? withFailures(blamed, findings);
};

function neverRecovered({ failures }: Blamed, facts: Facts): Explanation | undefined {
  const loadEndedAt = (facts.timeline.last('load')?.at ?? 0) + loadSeconds(facts.timeline) * 1000;
  const lastAt = failures.findLast(isViaIngress)?.at ?? -Infinity;
  const sinceMs = lastAt - (facts.shutdowns.at(-1)?.deletedAt ?? Infinity);
  if (lastAt < loadEndedAt - stillFailingMs || sinceMs < facts.settings.lagMs) return undefined;
  return {
    evidence: `The route behind --url never recovered: it still failed when the run ended, ${formatSeconds(sinceMs)} after the last deletion (${summarize(failures)}).`,
    fix: "Waiting longer in the pod cannot mend that. The route holds on to the addresses of pods that are gone: have it send to the Service's cluster IP, follow the endpoints, or resolve their name again every few seconds. If it is only slower than that, pass its --lag.",
  };
}

function behindProxy(blamed: Blamed, facts: Facts): Explanation | undefined {
  const pods = eachShutdown(blamed, facts).flatMap(([shutdown, own]) => {
    const application = own.map((failure) => applicationBehind(shutdown, failure)).find(Boolean);
    return application ? { shutdown, application } : [];
  });
  const [first] = pods;
  if (!first) return undefined;
  const stopped = formatRange(
    pods.map(({ shutdown, application }) => Math.max(0, application.signalAt - shutdown.deletedAt)),
  );
  const { name } = first.application.spec;
  return {
    evidence: `In ${podsOfAll(blamed.byPod.size, facts)}, container "${name}" stopped ${stopped} after deletion, while requests still came to the proxy "${first.shutdown.main.spec.name}" in front of it (${summarize(blamed.failures)}).`,
    ...cure(
      facts,
      'The proxy must outlast the lag and then drain, and the application must outlast the proxy.',
      proxyStopsFirst(first.shutdown, name, facts),
    ),
  };
}

function withFailures(blamed: Blamed, facts: Facts): Explanation | undefined {
  const pods = eachShutdown(blamed, facts).map(([shutdown, own]) => {
    const stoppedAt = Math.min(stoppedAtOn(shutdown, own[0].port) ?? Infinity, smallest(own.map(endOf)));
    return {
      shutdown,
      after: Math.max(0, stoppedAt - shutdown.deletedAt),
      more: Math.max(0, lastOf(own).at - stoppedAt),
    };
  });
  if (!hasSome(pods)) return undefined;
  const { failures } = blamed;
  // The gateway's lag is the one that was set. Only a real ingress can show a longer one.
  const lagMs = failures.some(isViaIngress) ? largest(pods.map(({ after, more }) => after + more)) : 0;
  return {
    evidence:
      `${podsOfAll(pods.length, facts)} stopped listening${onPorts(failures, facts)} ${formatRange(pods.map(({ after }) => after))} after deletion, and ` +
      `${senderOf(failures)} sent to ${pods.length === 1 ? 'it' : 'them'} for ${formatRange(pods.map(({ more }) => more))} more (${summarize(failures)}).`,
    ...cureFor(pods[0].shutdown, Math.max(policySleep(facts), sleepSecondsFor(lagMs, facts.settings.policy)), facts),
  };
}

const senderOf = (failures: Failed[]): string =>
  failures.some(isViaIngress) ? 'the ingress' : failures.some(isViaGateway) ? 'the gateway' : 'the Service';

/** A pod whose requests failed, or that was killed, has its own cause, which also explains its port. */
function withNoFailure(findings: Findings): Explanation | undefined {
  const { decision, settings } = findings;
  const failing = new Set(decision.unexcused.map(({ pod }) => pod));
  const early = decision.violations.closedWithinLag.filter(({ pod, main }) => !failing.has(pod) && !main.killed);
  const [first] = early;
  if (!first) return undefined;
  return {
    evidence: `${podsOfAll(early.length, findings)} closed a port within the routing lag of ${formatSeconds(settings.lagMs)}. No probe met the gap, and any request that did would fail.`,
    ...cureFor(first, policySleep(findings), findings),
  };
}

function cureFor(shutdown: Shutdown, seconds: number, facts: Facts): Cure {
  const { listsUnready, service = '' } = facts.workload ?? {};
  // Once it is off the list at its deletion, a sleep that outlasts the lag is enough.
  const sleepsEnough = shutdown.main.sleptMs > facts.settings.lagMs + 1000;
  if (listsUnready)
    return cure(facts, { type: 'ready-pods-only', service }, !sleepsEnough && longerSleep(shutdown, facts));
  if (shutdown.main.hookFailure)
    return { fix: `This follows from the failed hook, which must hold SIGTERM back for ${seconds} s.` };
  const changes = longerSleep(shutdown, facts, seconds);
  return changes.some(({ type }) => type === 'sleep')
    ? cure(facts, changes)
    : {
        fix: 'Its hook already sleeps for long enough, so something closes the port before that sleep is over. Keep the port open until SIGTERM.',
      };
}
