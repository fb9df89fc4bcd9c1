import { keepsConnections } from '../../../wire/routes.ts';
import type { Failed } from '../../analysis/facts.ts';
import { stoppedAtOn, type Shutdown } from '../../analysis/shutdowns.ts';
import { formatRange } from '../../support/duration.ts';
import { largest, smallest } from '../../support/numbers.ts';
import { plural } from '../../support/text.ts';
import { details } from '../../../wire/outcomes.ts';
import { summarize } from '../../analysis/requests.ts';
import type { Explainer, Explanation, Findings } from '../cause.ts';
import { drainSteps, pauseSteps, streamSteps, timeoutSteps } from '../cures/code.ts';
import { cure, type Step } from '../cures/cure.ts';
import { longerSleep } from '../cures/timing.ts';
import { wrapperOf } from '../cures/wrapper.ts';
import { sleepSecondsFor } from '../../policy/policy.ts';
import { eachShutdown, endOf, keptServing, onset, onPorts } from '../traffic.ts';
import { podsOfAll } from '../wording.ts';
import { hasSome } from '../../support/lists.ts';

type Pods = ReturnType<typeof eachShutdown>;

/** One way to cut requests: what was dropped, what showed that it is this way, and the cure. */
interface Reading {
  dropped?: string;
  seen: string;
  steps: Step[];
}

export const requestsCut: Explainer = (findings) => {
  const blamed = findings.blames['requests-cut'];
  if (!blamed) return withNoFailure(findings);
  const { failures } = blamed;
  const pods = eachShutdown(blamed, findings);
  const { dropped = 'requests in flight', seen, steps } = read(pods, failures, findings);
  return {
    evidence: `${podsOfAll(pods.length, findings)} dropped ${dropped}${onPorts(failures, findings)} ${onset(pods)} (${summarize(failures)}). ${seen}`,
    ...cure(findings, steps),
  };
};

const staysOpen = 'A sleep does not move a connection that is already open.';

/** The first that holds tells the fault. */
function read(pods: Pods, failures: Failed[], findings: Findings): Reading {
  const [[shutdown]] = pods as [Pods[number]];
  const container = shutdown.main.spec.name;
  const shown = pods.map(([each, own]) => findings.drains.of(each, own[0].port)?.showed);
  const longestMs = largest(failures.map(({ ms }) => ms));
  const drain = drainSteps(container, findings);

  if (failures.some(({ detail }) => detail === details.missingGoodbye))
    return { dropped: 'open streams with no goodbye', seen: staysOpen, steps: streamSteps(container, findings) };
  if (failures.every(({ detail }) => detail === details.missingGoaway))
    return { dropped: 'HTTP/2 connections with no GOAWAY', seen: staysOpen, steps: drain };
  if (pods.every(([each, own]) => onlyQueued(each, own, findings))) {
    const sleptSeconds = Math.ceil(shutdown.main.sleptMs / 1000);
    const seconds = Math.max(
      sleepSecondsFor(findings.settings.lagMs + longestMs, findings.settings.policy),
      sleptSeconds + Math.ceil(longestMs / 1000),
    );
    return {
      dropped: 'connections that waited for a free worker',
      seen: 'The server finished what it had taken up, and reset its queue.',
      steps: ['The sleep must outlast the lag and the queue.', ...longerSleep(shutdown, findings, seconds)],
    };
  }
  if (pods.some(([each]) => keptServing(each, findings))) {
    return {
      dropped: 'kept connections',
      seen: 'They had closed their port, and never told the connections that were still in use to close.',
      steps: pauseSteps(container, findings),
    };
  }
  const delays = delaysAfterClosing(pods);
  if (delays && longestMs > (findings.load?.slowestMs ?? Infinity) * 2 + 500) {
    return {
      seen: `They had answered nothing for ${formatRange(delays)}, though these requests are quick.`,
      steps: [
        'Leave slow work, such as a flush, until the server has drained: nothing may block it before that.',
        ...drain,
      ],
    };
  }
  if (delays) {
    return {
      seen: `They had closed their port, and gave up after ${formatRange(delays)}, with grace to spare.`,
      steps: timeoutSteps(shutdown, Math.max(longestMs, findings.load?.slowestMs ?? 0), findings),
    };
  }
  const metIdleClose = failures.every(({ reuse, retry }) => reuse?.unread && !retry);
  if (metIdleClose && !shown.includes('abandoned')) {
    return {
      dropped: 'kept connections just as requests were sent on them',
      seen: 'Clients cannot safely repeat this request, so they must be warned before their connection goes.',
      steps: pauseSteps(container, findings),
    };
  }
  if (shown.includes('finished') && !shown.includes('abandoned')) {
    return {
      seen: 'They did finish other requests, so they drain.',
      steps: [
        'In the shutdown, abort no request and destroy no connection that has one under way: close the server, and let them end.',
      ],
    };
  }
  const seen = shown.includes('abandoned') ? 'They finished none, and were gone at once.' : 'They showed no drain.';
  return withNoDrain(shutdown, failures, seen, findings);
}

function withNoDrain(shutdown: Shutdown, cuts: { port?: number }[], seen: string, findings: Findings): Reading {
  const drain = drainSteps(shutdown.main.spec.name, findings);
  const isCut = (port: number | undefined): boolean => cuts.some((cut) => cut.port === port);
  if (findings.drains.all.some(({ port, showed }) => showed === 'finished' && !isCut(port)))
    return {
      seen: 'Another port did drain.',
      steps: ['Drain every server as you drain that one, and exit only after the last of them.'],
    };
  const wrapper = wrapperOf(shutdown.main, findings);
  return wrapper
    ? { seen: `${seen} ${wrapper.seen}`, steps: wrapper.steps }
    : { seen: `${seen} ${staysOpen}`, steps: drain };
}

/** Only new connections were cut, as was a half-sent request that the server never took up. */
function onlyQueued({ pod }: Shutdown, failures: Failed[], { timeline }: Findings): boolean {
  const held = timeline.all('held').filter((each) => each.pod === pod.id);
  return (
    failures.every((failure) => failure.error === 'cut' && !keepsConnections(failure)) &&
    held.some(({ outcome }) => outcome === 'reset') &&
    held.every(({ outcome }) => outcome !== 'dropped')
  );
}

/** The delays from the signal at which the pods cut their requests, if these are alike and well after the port closed. */
function delaysAfterClosing(pods: Pods): number[] | undefined {
  const delays = pods.flatMap(([shutdown, own]) =>
    own.map((failure) => {
      const drainedMs = endOf(failure) - (stoppedAtOn(shutdown, failure.port) ?? Infinity);
      return drainedMs >= 500 ? endOf(failure) - shutdown.main.signalAt : Number.NaN;
    }),
  );
  return largest(delays) - smallest(delays) <= 1500 ? delays : undefined;
}

function withNoFailure(findings: Findings): Explanation | undefined {
  const drains = findings.decision.violations.droppedBusyConnections;
  if (!hasSome(drains)) return undefined;
  const connections = plural(drains.flatMap(({ droppedConnections }) => droppedConnections).length, 'kept connection');
  const lost = 'A request that is sent at that moment is lost.';
  const abandoning = drains.find(({ showed }) => showed === 'abandoned');
  const { seen, steps } = abandoning
    ? withNoDrain(abandoning.shutdown, drains, lost, findings)
    : { seen: lost, steps: pauseSteps(drains[0].shutdown.main.spec.name, findings) };
  return {
    evidence: `${podsOfAll(new Set(drains.map(({ shutdown }) => shutdown)).size, findings)} closed ${connections}${onPorts(drains, findings)} in use, with no warning. ${seen}`,
    ...cure(findings, steps),
  };
}
