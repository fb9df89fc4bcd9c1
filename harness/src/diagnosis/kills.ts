import { formatRange, formatSeconds } from '../support/duration.ts';
import type { Facts } from '../analysis/facts.ts';
import { announcedAt, closedAt, observedAt, unreadyAt } from '../analysis/observations.ts';
import type { Ending, Shutdown } from '../analysis/shutdowns.ts';
import { groupsOf, mapSome } from '../support/lists.ts';
import type { Findings } from './cause.ts';
import { placeOf, podsOfAll } from './wording.ts';

interface Kill {
  shutdown: Shutdown;
  ending: Ending;
}

/** What was under way at a kill: the hook, a shutdown (with what showed it), or nothing. */
interface Reading {
  as: 'memory' | 'hook' | 'slow' | 'ignored' | 'unexplained';
  /** `when` stands for `afterMs`, or for the range of several pods'. */
  sign?: (when: string) => string;
  afterMs?: number;
}

/** How long the poller waits for an answer. */
const slowAnswerMs = 2000;

/** Less time than this after the signal is too short to say that nothing was happening. */
const longAfterMs = 2500;

/** What a container was doing when it was killed. */
export const killedWhile = (shutdown: Shutdown, ending: Ending, facts: Facts): Reading['as'] =>
  read({ shutdown, ending }, facts).as;

function read({ shutdown, ending }: Kill, { timeline, shutdowns }: Facts): Reading {
  const { pod, deadline, main, stoppedAt = Infinity } = shutdown;
  const { signalAt, spec, exit } = ending;
  if (!exit) return { as: 'unexplained' };
  if (exit.reason === 'OOMKilled') return { as: 'memory' };
  if (exit.latest < pod.deletion.earliest + pod.deletion.graceMs - 500) {
    // The runtime can miss the kernel's report, and then only the other pods tell why this one was killed early.
    const others = shutdowns.flatMap(({ endings }) => endings).filter((each) => each.spec.name === spec.name);
    return { as: others.some((each) => each.exit?.reason === 'OOMKilled') ? 'memory' : 'unexplained' };
  }
  if (signalAt > deadline - 2000 && spec.hook && !spec.sidecar) return { as: 'hook' };

  const before = Math.min(exit.earliest, deadline) - 500;
  const process = timeline.all('process').find((entry) => entry.pod === pod.id && entry.container === spec.name);
  // The kernel has only the name of its first thread, which Node calls MainThread.
  const tree = timeline.all('processTree').find(({ container }) => container === spec.name);
  const program = tree?.processes[0]?.programs[0] ?? process?.command;
  const deaf =
    process && !process.handlesSignal ? `its first process, ${program}, has no handler for SIGTERM` : undefined;
  const shown = (as: Reading['as'], sign: Reading['sign'], at = signalAt): Reading => ({
    as,
    sign,
    afterMs: Math.max(0, at - signalAt),
  });
  if (ending === main && pod.observations.port?.some(({ value }) => value === 'open')) {
    const unready = unreadyAt(pod) ?? Infinity;
    const keepalive = (at: number) => observedAt(pod, 'keepalive', at);
    // Silence is only a sign of load if there is no handler, or if it was the kill that ended the question.
    if ((closedAt(pod) ?? Infinity) < before || (!deaf && stoppedAt < before - slowAnswerMs))
      return shown('slow', (when) => `it stopped accepting ${when} after SIGTERM, and did not exit`, stoppedAt);
    if (unready < before)
      return shown('slow', (when) => `its readiness turned ${when} after SIGTERM, and it did not exit`, unready);
    const errs = (at: number): boolean => Number(observedAt(pod, 'answer', at)) >= 500;
    if (errs(before) && !errs(signalAt - 500)) return shown('slow', () => 'it had begun to answer with errors');
    if (keepalive(signalAt - 500) === 'on' && keepalive(before) === 'off')
      return shown('slow', () => 'it had begun to close its connections');
    if (deaf || exit.at - signalAt >= longAfterMs)
      return shown(
        'ignored',
        (when) => `it still answered fresh connections as before, ${when} after SIGTERM${deaf ? `, and ${deaf}` : ''}`,
        exit.at,
      );
    return shown('slow', (when) => `it had only ${when} after SIGTERM`, exit.at);
  }
  const said = announcedAt(pod, spec.name, signalAt - 100);
  if (said !== undefined)
    return shown('slow', (when) => `it logged a shutdown ${when} after SIGTERM, and did not exit`, said);
  if (deaf) return shown('ignored', () => deaf);
  // Node catches SIGTERM once even with no handler of the program's, so only a reading after the signal counts.
  return process && process.at > signalAt
    ? shown('slow', () => `its first process, ${program}, handles SIGTERM, and did not exit`)
    : { as: 'unexplained' };
}

/** One container's kills that read alike, told by the first. */
export interface KillGroup extends Kill {
  /** What showed that the shutdown was under way, or that it was not. */
  sign: string;
  /** `In 2 of 3 pods, container "app" was killed 30 s after deletion` */
  killed: string;
  /** The same, with the grace period. */
  atDeadline: string;
  place: string;
}

export function killsReadAs(as: Reading['as'], findings: Findings): KillGroup[] {
  const { kills } = findings.decision.violations;
  // A native sidecar waits for the others, so when they are killed it has no time of its own.
  const hadTime = ({ shutdown, ending }: Kill): boolean =>
    !ending.spec.sidecar || !shutdown.endings.some(({ killed, spec }) => killed && !spec.sidecar);
  const alike = kills.filter((kill) => hadTime(kill) && read(kill, findings).as === as);
  return [...groupsOf(alike, ({ ending }) => ending.spec.name)].map(([container, group]) => {
    const [{ shutdown, ending }] = group;
    const killed = `In ${podsOfAll(group.length, findings)}, container "${container}" was killed ${formatRange(group.flatMap((kill) => (kill.ending.exit ? kill.ending.exit.at - kill.shutdown.deletedAt : [])))} after deletion`;
    const readings = mapSome(group, (kill) => read(kill, findings));
    const { sign } = readings[0];
    const alikeMs = readings.flatMap((each) => (each.sign?.('') === sign?.('') ? (each.afterMs ?? 0) : []));
    return {
      shutdown,
      ending,
      sign: sign?.(formatRange(alikeMs)) ?? '',
      killed,
      atDeadline: `${killed}, with a grace period of ${formatSeconds(shutdown.deadline - shutdown.deletedAt)}`,
      place: placeOf(findings, { container }),
    };
  });
}
