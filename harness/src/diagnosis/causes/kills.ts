import { formatSeconds } from '../../support/duration.ts';
import type { Facts } from '../../analysis/facts.ts';
import type { Cause } from '../../result/result.ts';
import type { Ending, Shutdown } from '../../analysis/shutdowns.ts';
import { announcedAt, closedAt, observedAt, unreadyAt } from '../../analysis/observations.ts';
import { lastWords, placeOf, podsOfAll, recipeFor, sleepFix, sleepSecondsFor, times } from './wording.ts';

interface Kill {
  shutdown: Shutdown;
  ending: Ending;
}

/** What was under way at a kill: the hook, a shutdown (with what showed it), or nothing. */
type Reading = { as: 'memory' | 'hook' | 'unexplained' } | { as: 'slow' | 'ignored'; sign: string };

/** How long the poller waits for an answer. */
const slowAnswerMs = 2000;

/** Less time than this after the signal is too short to say that nothing was happening. */
const longAfterMs = 2500;

function read({ shutdown, ending }: Kill, { timeline }: Facts): Reading {
  const { pod, deadline, main, stoppedAt = Infinity } = shutdown;
  const { signalAt, spec } = ending;
  const exit = ending.exit!;
  if (exit.reason === 'OOMKilled') return { as: 'memory' };
  if (exit.latest < pod.deletion!.earliest + pod.deletion!.graceMs - 500) return { as: 'unexplained' };
  if (signalAt > deadline - 2000 && spec.hook && !spec.sidecar) return { as: 'hook' };

  const before = Math.min(exit.earliest, deadline) - 500;
  const process = timeline.all('process').find((entry) => entry.pod === pod.id && entry.container === spec.name);
  const deaf =
    process && !process.handlesSignal ? `its first process, ${process.command}, has no handler for SIGTERM` : undefined;
  const after = (at: number): string => formatSeconds(Math.max(0, at - signalAt));
  if (ending === main && pod.observations.port?.some(({ value }) => value === 'open')) {
    const unready = unreadyAt(pod) ?? Infinity;
    const keepalive = (at: number) => observedAt(pod, 'keepalive', at);
    // Silence is only a sign of load if there is no handler, or if it was the kill that ended the question.
    if ((closedAt(pod) ?? Infinity) < before || (!deaf && stoppedAt < before - slowAnswerMs))
      return { as: 'slow', sign: `it stopped accepting ${after(stoppedAt)} after SIGTERM, and did not exit` };
    if (unready < before)
      return { as: 'slow', sign: `its readiness turned ${after(unready)} after SIGTERM, and it did not exit` };
    const errs = (at: number): boolean => Number(observedAt(pod, 'answer', at)) >= 500;
    if (errs(before) && !errs(signalAt - 500)) return { as: 'slow', sign: 'it had begun to answer with errors' };
    if (keepalive(signalAt - 500) === 'on' && keepalive(before) === 'off')
      return { as: 'slow', sign: 'it had begun to close its connections' };
    const answering = `it still answered fresh connections as before, ${after(exit.at)} after SIGTERM`;
    if (deaf || exit.at - signalAt >= longAfterMs)
      return { as: 'ignored', sign: deaf ? `${answering}, and ${deaf}` : answering };
    return { as: 'slow', sign: `it had only ${after(exit.at)} after SIGTERM` };
  }
  const said = announcedAt(pod, spec.name, signalAt - 100);
  if (said !== undefined)
    return { as: 'slow', sign: `it logged a shutdown ${after(said)} after SIGTERM, and did not exit` };
  if (deaf) return { as: 'ignored', sign: deaf };
  // Node catches SIGTERM once even with no handler of the program's, so only a reading after the signal counts.
  return process && process.at > signalAt
    ? { as: 'slow', sign: `its first process, ${process.command}, handles SIGTERM, and did not exit` }
    : { as: 'unexplained' };
}

function explain(kills: Kill[], facts: Facts): Cause {
  const [{ shutdown, ending }] = kills as [Kill];
  const reading = read({ shutdown, ending }, facts);
  const { name, memoryLimit, hook } = ending.spec;
  const place = placeOf(facts, { container: name });
  const graceMs = shutdown.deadline - shutdown.deletedAt;
  const pods = podsOfAll(new Set(kills.map((kill) => kill.shutdown)).size, facts);
  const killed = `In ${pods}, container "${name}" was killed ${formatSeconds(ending.exit!.at - shutdown.deletedAt)} after deletion`;
  const atDeadline = `${killed}, with a grace period of ${formatSeconds(graceMs)}`;
  switch (reading.as) {
    case 'memory':
      return outOfMemory(`${killed}, out of memory${memoryLimit ? ` at its limit of ${memoryLimit}` : ''}.`, place);
    case 'hook':
      return {
        id: 'grace-exceeded',
        evidence: `${atDeadline}. Its preStop hook (${hook!.action}) used that up, which left about 2 s for the shutdown.`,
        fix: `The grace period includes the hook. ${sleepFix(facts, shutdown, ending, sleepSecondsFor(facts))}`,
      };
    case 'slow':
      return {
        id: 'grace-exceeded',
        evidence: `${atDeadline}: ${reading.sign}.`,
        fix:
          `End the shutdown within the ${formatSeconds(shutdown.deadline - ending.signalAt)} that it has from SIGTERM: ` +
          (facts.workload?.hasService ? 'answer with "Connection: close" once it starts, ' : 'stop taking new work, ') +
          `give each phase a timeout, and then exit. ${placeOf(facts, 'pod')}, raise terminationGracePeriodSeconds only if the work needs longer.\n${recipeFor(facts)}`,
      };
    case 'ignored':
      return {
        id: 'signal-ignored',
        evidence: `${atDeadline}: ${reading.sign}.`,
        fix: `${place}: have the program handle SIGTERM, finish its work and exit. If a shell or a wrapper starts it, make it the first process, with an exec-form command or \`exec\` on the script's last line.\n${recipeFor(facts)}`,
      };
    case 'unexplained':
      return {
        id: 'unexplained',
        evidence: `${atDeadline}, and nothing that was recorded shows why.${lastWords(shutdown.pod)}`,
        fix: 'Read its last log lines in the report. Exit code 137 before the deadline comes from the kernel or from a wrapper whose child was killed.',
      };
  }
}

const outOfMemory = (evidence: string, place: string): Cause => ({
  id: 'oom-killed',
  evidence,
  fix: `${place}: raise resources.limits.memory, or bound what the code holds, in its shutdown above all. A longer grace period will not help.`,
});

/** Why containers of deleted pods were killed. */
export function killCauses(facts: Facts): Cause[] {
  const kills = facts.shutdowns
    .filter(({ killedOnPurpose }) => !killedOnPurpose)
    .flatMap((shutdown) => {
      const killed = shutdown.endings.filter((ending) => ending.killed);
      // A native sidecar waits for the others, so when they are killed it has no time of its own.
      const ordinary = killed.filter(({ spec }) => !spec.sidecar);
      return (ordinary.length > 0 ? ordinary : killed).map((ending) => ({ shutdown, ending }));
    });
  const groups = Map.groupBy(kills, (kill) => `${read(kill, facts).as} ${kill.ending.spec.name}`);
  return groups
    .values()
    .map((group) => explain(group, facts))
    .toArray();
}

/** Containers that were killed and restarted in a pod that nobody had deleted. */
export function crashCauses(facts: Facts): Cause[] {
  return Map.groupBy(facts.crashes, ({ reason }) => reason)
    .entries()
    .map(([reason, group]): Cause => {
      const [{ pod, container }] = group as [(typeof group)[number]];
      const what = `Container "${container}" of ${pod.state.name} was killed and restarted ${times(group.filter((crash) => crash.pod === pod).length)}`;
      if (reason === 'OOMKilled') return outOfMemory(`${what}, out of memory.`, placeOf(facts, { container }));
      const probe = pod.events.findLast(({ message }) => /^(Liveness|Startup) probe/.test(message))?.message;
      return {
        id: 'unexplained',
        evidence: `${what}.${probe ? ` ${probe}` : lastWords(pod)}`,
        fix: `${placeOf(facts, { container })}: check its liveness probe and its logs.`,
      };
    })
    .toArray();
}
