import type { Explainer, Findings } from '../cause.ts';
import { drainSteps } from '../cures/code.ts';
import { cure, type Step } from '../cures/cure.ts';
import { isShell, processesOf } from '../cures/processes.ts';
import { wrapperOf } from '../cures/wrapper.ts';
import { killsReadAs, type KillGroup } from '../kills.ts';

export const signalIgnored: Explainer = (findings) =>
  killsReadAs('ignored', findings).map((kill) => ({
    evidence: `${kill.atDeadline}: ${kill.sign}.`,
    ...cure(findings, stepsFor(kill, findings)),
  }));

function stepsFor({ shutdown, ending, place }: KillGroup, findings: Findings): Step[] {
  const container = ending.spec.name;
  const wrapper = wrapperOf(ending, findings);
  if (wrapper) return wrapper.steps;
  const processes = processesOf(container, findings);
  const first = findings.timeline.all('process').find((entry) => entry.container === container)?.command ?? '';
  if (isShell(first) && processes)
    return [
      `${place}: a shell needs a trap to end on SIGTERM, which it runs once the current command is over. Begin the script with:\n  trap 'exit 0' TERM`,
    ];
  const handle =
    ending === shutdown.main && findings.isLoaded
      ? drainSteps(container, findings)
      : ['On SIGTERM, stop taking new work, finish what is under way, and exit.'];
  return [
    processes
      ? `${place}: give the program a handler, since SIGTERM does nothing to a first process that has none.`
      : `${place}: if a shell or a wrapper starts the program, make it the first process, with an exec-form command or \`exec\` on the script's last line.`,
    ...handle,
  ];
}
