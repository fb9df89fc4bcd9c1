import { formatSeconds } from '../../support/duration.ts';
import { plural } from '../../support/text.ts';
import { shutdownMention } from '../../timeline/shutdown-log.ts';
import type { Facts } from '../facts.ts';
import type { Cause } from '../result.ts';
import { closedAt, isKill, sightAt, unreadyAt, type Ending, type Shutdown } from '../shutdowns.ts';
import { lastWords, placeOf, podsOfAll, recipeFor, sleepSecondsFor, sleepYaml } from './wording.ts';

interface Kill {
  shutdown: Shutdown;
  ending: Ending;
}

/** What was under way at a kill: the hook, a shutdown (with what showed it), or nothing. */
type Reading = { as: 'memory' | 'hook' | 'unexplained' } | { as: 'slow' | 'ignored'; sign: string };

/** Less time than this after the signal is too short to say that nothing was happening. */
const longAfterMs = 2500;

function read({ shutdown, ending }: Kill, { timeline }: Facts): Reading {
  const { pod, deadline, main, stoppedAt = Infinity } = shutdown;
  const { signalAt, spec } = ending;
  const exit = ending.exit!;
  if (exit.reason === 'OOMKilled') return { as: 'memory' };
  if (exit.latest < deadline - 1000) return { as: 'unexplained' };
  if (signalAt > deadline - 2000 && spec.hook && !spec.sidecar) return { as: 'hook' };

  const before = Math.min(exit.earliest, deadline) - 500;
  const process = timeline.all('process').find((entry) => entry.pod === pod.id && entry.container === spec.name);
  const deaf =
    process && !process.handlesSignal && process.at > signalAt
      ? `its first process, ${process.command}, has no handler for SIGTERM`
      : undefined;
  const after = (at: number): string => formatSeconds(Math.max(0, at - signalAt));
  if (ending === main && pod.sights.port?.some(({ value }) => value === 'open')) {
    const unready = unreadyAt(pod) ?? Infinity;
    const keepalive = (at: number) => sightAt(pod, 'keepalive', at);
    // With no handler, silence is only a sign of load.
    if ((deaf ? (closedAt(pod) ?? Infinity) : stoppedAt) < before)
      return { as: 'slow', sign: `it stopped accepting ${after(stoppedAt)} after SIGTERM, and did not exit` };
    if (unready < before)
      return { as: 'slow', sign: `its readiness turned ${after(unready)} after SIGTERM, and it did not exit` };
    if (Number(sightAt(pod, 'answer', before)) >= 500)
      return { as: 'slow', sign: 'it had begun to answer with errors' };
    if (keepalive(signalAt - 500) === 'on' && keepalive(before) === 'off')
      return { as: 'slow', sign: 'it had begun to close its connections' };
    const answering = `it still answered fresh connections as before, ${after(exit.at)} after SIGTERM`;
    if (deaf || exit.at - signalAt >= longAfterMs)
      return { as: 'ignored', sign: deaf ? `${answering}: ${deaf}` : answering };
    return { as: 'slow', sign: `it had only ${after(exit.at)} after SIGTERM` };
  }
  const said = pod.logs.find(
    ({ at, container, line }) => container === spec.name && at >= signalAt - 100 && shutdownMention(line),
  );
  if (said) return { as: 'slow', sign: `it logged a shutdown ${after(said.at)} after SIGTERM, and did not exit` };
  if (deaf) return { as: 'ignored', sign: deaf };
  return process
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
    case 'hook': {
      const sleep = sleepSecondsFor(facts);
      return {
        id: 'grace-exceeded',
        evidence: `${atDeadline}. Its preStop hook (${hook!.action}) used that up, which left about 2 s for the shutdown.`,
        fix: `The grace period includes the hook. ${place}:\n${sleepYaml(sleep)}\n${placeOf(facts, 'pod')}:\n  terminationGracePeriodSeconds: ${Math.max(60, sleep + 30)}`,
      };
    }
    case 'slow':
      return {
        id: 'grace-exceeded',
        evidence: `${atDeadline}: ${reading.sign}.`,
        fix:
          `End the shutdown within the ${formatSeconds(shutdown.deadline - ending.signalAt)} that the hook leaves: answer with "Connection: close" once it starts, ` +
          `give each phase a timeout, and then exit. If the work truly needs longer, raise terminationGracePeriodSeconds. ${placeOf(facts, 'pod')}.\n${recipeFor(facts)}`,
      };
    case 'ignored':
      return {
        id: 'signal-ignored',
        evidence: `${atDeadline}: ${reading.sign}.`,
        fix: `${place}: make the server the first process (an exec-form command, or \`exec\` before the last line of a shell script), and have it drain and exit on SIGTERM.\n${recipeFor(facts)}`,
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
    .filter(({ harmed }) => !harmed)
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
  const since = (facts.timeline.last('load')?.at ?? facts.firstFaultAt) - 1000;
  const crashes = facts.timeline.pods
    .all()
    .filter((pod) => !facts.shutdownOf(pod.id)?.harmed)
    .flatMap((pod) =>
      pod.crashes.filter((crash) => isKill(crash) && crash.finishedAt >= since).map((crash) => ({ pod, ...crash })),
    );
  return Map.groupBy(crashes, ({ reason }) => reason)
    .entries()
    .map(([reason, group]): Cause => {
      const [{ pod, container }] = group as [(typeof group)[number]];
      const what = `Container "${container}" of ${pod.state.name} was killed and restarted (${plural(group.length, 'time')} in all)`;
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
