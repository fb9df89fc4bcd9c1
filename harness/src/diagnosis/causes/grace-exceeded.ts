import { details } from '../../../wire/outcomes.ts';
import { formatSeconds } from '../../support/duration.ts';
import { plural } from '../../support/text.ts';
import type { Cure, Explainer, Explanation, Findings } from '../cause.ts';
import { pauseSteps, streamSteps, unusedConnectionSteps } from '../cures/code.ts';
import { cure } from '../cures/cure.ts';
import { longerGrace, timingOf } from '../cures/timing.ts';
import { killsReadAs, type KillGroup } from '../kills.ts';
import { keptServing, unusedConnections } from '../traffic.ts';

export const graceExceeded: Explainer = (findings) => [
  ...killsReadAs('hook', findings).map((kill) => ({
    evidence: `${kill.atDeadline}. Its preStop hook (${hookOf(kill)}) used that up, which left about 2 s for the shutdown.`,
    ...ofLongHook(kill, findings),
  })),
  ...killsReadAs('slow', findings).map((kill) => ofSlowShutdown(kill, findings)),
];

const hookOf = ({ ending: { spec } }: KillGroup): string =>
  spec.hook?.seconds === undefined ? String(spec.hook?.action) : `a sleep of ${spec.hook.seconds} s`;

const ofLongHook = ({ shutdown, ending, place }: KillGroup, findings: Findings): Cure =>
  cure(
    findings,
    'The grace period includes the hook.',
    ending.spec.hook?.seconds === undefined &&
      `${place}: bound how long the hook can take, so that it leaves time to drain.`,
    longerGrace(shutdown, findings),
  );

function ofSlowShutdown({ shutdown, ending, atDeadline, sign }: KillGroup, findings: Findings): Explanation {
  const container = ending.spec.name;
  const evidence = `${atDeadline}: ${sign}.`;
  const isMain = ending === shutdown.main;
  if (isMain && findings.timeline.all('failed').some(({ detail }) => detail === details.missingGoodbye))
    return {
      evidence: `${evidence} Streams held its shutdown open.`,
      ...cure(findings, streamSteps(container, findings)),
    };
  if (isMain && keptServing(shutdown, findings)) {
    return {
      evidence: `${evidence} It went on serving kept connections, and never told them to close.`,
      ...cure(findings, pauseSteps(container, findings)),
    };
  }
  const longer = longerGrace(shutdown, findings);
  const graceSeconds =
    longer.find((change) => change.type === 'grace')?.seconds ?? timingOf(shutdown, findings).graceSeconds;
  const hookMs = ending.signalAt - shutdown.deletedAt;
  const first = findings.isLoaded ? '' : 'stop taking new work, ';
  const unused = isMain ? unusedConnections(shutdown, findings) : 0;
  return {
    evidence:
      unused > 0
        ? `${evidence} It still had ${plural(unused, 'connection')} open, with no request of no502's in flight.`
        : evidence,
    ...cure(
      findings,
      unused > 0 && unusedConnectionSteps(container, findings),
      longer,
      `The shutdown ${longer.length > 0 ? 'then ' : ''}has ${formatSeconds(Math.round(graceSeconds - hookMs / 1000) * 1000)} from SIGTERM. To be sure of ending within that, ${first}give each phase a timeout, and then exit.`,
    ),
  };
}
