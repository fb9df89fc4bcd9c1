import { keepsConnections } from '../../../wire/routes.ts';
import type { Failed } from '../../analysis/facts.ts';
import { stoppedAtOn, type Shutdown } from '../../analysis/shutdowns.ts';
import { formatSeconds } from '../../support/duration.ts';
import { largest, smallest } from '../../support/numbers.ts';
import { plural } from '../../support/text.ts';
import { details } from '../../../wire/outcomes.ts';
import { summarize } from '../../analysis/requests.ts';
import type { Blamed } from '../blame.ts';
import type { Explainer, Explanation, Findings } from '../cause.ts';
import { eachShutdown, endOf, onset, onPorts } from '../traffic.ts';
import { podsOfAll, recipeFor, sleepFix, sleepSecondsFor } from '../wording.ts';

const drainFix = (goodbye: string): string =>
  `In the code, on SIGTERM stop accepting, ${goodbye}, wait for what is in flight, and only then exit.`;

const warning = 'answer with "Connection: close" (GOAWAY on HTTP/2)';

const pauseFix =
  'In the code, pause for a second on SIGTERM before you close the server, and answer with "Connection: close" from ' +
  'the signal on. Clients cannot safely repeat this request, so they must hear that before their connection goes.';

export const requestsCut: Explainer = (findings) => {
  const blamed = findings.blames['requests-cut'];
  const explanation = blamed ? withFailures(blamed, findings) : withNoFailure(findings);
  return explanation && { ...explanation, fix: `${explanation.fix}\n${recipeFor(findings)}` };
};

/** Only new connections were cut, as was a half-sent request that the server never took up. */
function onlyQueued({ pod }: Shutdown, failures: Failed[], { timeline }: Findings): boolean {
  const held = timeline.all('held').filter((each) => each.pod === pod.id);
  return (
    failures.every((failure) => failure.error === 'cut' && !keepsConnections(failure)) &&
    held.some(({ outcome }) => outcome === 'reset') &&
    held.every(({ outcome }) => outcome !== 'dropped')
  );
}

/** The delay from the signal at which every pod cut its requests, if it had stopped listening well before. */
function drainTimeoutMs(pods: [Shutdown, Failed[]][]): number | undefined {
  const delays = pods.flatMap(([shutdown, own]) =>
    own.map((failure) => {
      const drainedMs = endOf(failure) - (stoppedAtOn(shutdown, failure.port) ?? Infinity);
      return drainedMs >= 500 ? endOf(failure) - shutdown.main.signalAt : Number.NaN;
    }),
  );
  return largest(delays) - smallest(delays) <= 1500 ? smallest(delays) : undefined;
}

function withFailures(blamed: Blamed, findings: Findings): Explanation {
  const { failures } = blamed;
  const pods = eachShutdown(blamed, findings);
  const shown = pods.map(([shutdown, own]) => findings.drains.of(shutdown, own[0]!.port)?.showed);
  const dropped = (what: string): string =>
    `${podsOfAll(pods.length, findings)} dropped ${what}${onPorts(failures, findings)} ${onset(pods)} (${summarize(failures)}).`;
  const stays = 'A sleep does not move a connection that is already open.';
  if (failures.some(({ detail }) => detail === details.missingGoodbye))
    return {
      evidence: `${dropped('open streams with no goodbye')} ${stays}`,
      fix: drainFix('send each stream its close frame or its end'),
    };
  if (failures.every(({ detail }) => detail === details.missingGoaway))
    return { evidence: `${dropped('HTTP/2 connections with no GOAWAY')} ${stays}`, fix: drainFix(warning) };
  if (pods.every(([shutdown, own]) => onlyQueued(shutdown, own, findings))) {
    const [[shutdown]] = pods as [[Shutdown, Failed[]]];
    const queuedSeconds = Math.ceil((findings.settings.lagMs + largest(failures.map(({ ms }) => ms))) / 1000);
    return {
      evidence: `${dropped('connections that waited for a free worker')} The server finished what it had taken up, and reset its queue.`,
      fix: `The sleep must outlast the lag and the queue. ${sleepFix(findings, shutdown, shutdown.main, Math.max(sleepSecondsFor(findings), queuedSeconds + 2))}`,
    };
  }
  const timeoutMs = drainTimeoutMs(pods);
  if (timeoutMs !== undefined) {
    const [[{ deadline, main }]] = pods as [[Shutdown, Failed[]]];
    return {
      evidence: `${dropped('requests in flight')} They had closed their port, and gave up after ${formatSeconds(timeoutMs)}, with grace to spare.`,
      fix:
        `Raise the server's own drain timeout above the longest request, and keep it below the ${formatSeconds(deadline - main.signalAt)} that it has from SIGTERM. ` +
        'That is --graceful-timeout in gunicorn, --timeout-graceful-shutdown in uvicorn, spring.lifecycle.timeout-per-shutdown-phase in Spring Boot, worker_shutdown_timeout in nginx, and the deadline of Shutdown in Go.',
    };
  }
  if (shown.includes('abandoned'))
    return {
      evidence: `${dropped('requests in flight')} They finished none, and were gone at once. ${stays}`,
      fix: `${drainFix(warning)} If it does wait, a slower --path will show that.`,
    };
  if (failures.every(({ reuse, retry }) => reuse?.unread && !retry))
    return { evidence: `${dropped('kept connections just as requests were sent on them')} ${stays}`, fix: pauseFix };
  return { evidence: `${dropped('requests in flight')} ${stays}`, fix: drainFix(warning) };
}

function withNoFailure(findings: Findings): Explanation | undefined {
  const drains = findings.decision.violations.droppedBusyConnections;
  if (drains.length === 0) return undefined;
  const connections = plural(drains.flatMap(({ droppedConnections }) => droppedConnections).length, 'kept connection');
  return {
    evidence: `${podsOfAll(new Set(drains.map(({ shutdown }) => shutdown)).size, findings)} closed ${connections}${onPorts(drains, findings)} in use, with no warning. A request that is sent at that moment is lost.`,
    fix: drains.some(({ showed }) => showed === 'abandoned') ? drainFix(warning) : pauseFix,
  };
}
