import type { Facts } from '../../analysis/facts.ts';
import type { PodResult } from '../../result/result.ts';
import type { Shutdown } from '../../analysis/shutdowns.ts';
import { formatSeconds } from '../../support/duration.ts';
import { plural } from '../../support/text.ts';
import { podCells, podColumns, tightest } from '../summary.ts';
import { phaseNames, type Phase } from './data.ts';
import { aside, card, fields, key, table } from './parts.ts';
import { stoppingPhases } from './phases.ts';
import { html, type Content, type Html } from './template.ts';

const sources: Record<PodResult['source'], string> = {
  observed: 'From SIGTERM to the exit, as seen from outside. Kubernetes gives an exit to the second only.',
  log: 'The duration that the container wrote in its log.',
  metric: 'The duration that the container gave in its metrics.',
};

function budgetBar(shutdown: Shutdown, phases: Phase[], killed: boolean): Html {
  const { deletedAt, deadline, exitAt } = shutdown;
  const share = (ms: number): string => ((100 * ms) / Math.max(1, deadline - deletedAt, exitAt - deletedAt)).toFixed(1);
  const bars = phases.map(({ phase, from, to }) => html`<i class="${phase}" style="width:${share(to - from)}%"></i>`);
  const kill = killed && html`<i class="killed" style="left:${share(exitAt - deletedAt)}%"></i>`;
  return html`<div class="budget">
    <span class="track">${bars}${kill}</span>
    ${formatSeconds(exitAt - deletedAt)} of ${formatSeconds(deadline - deletedAt)}
  </div>`;
}

/** Each pod's shutdown against its grace period. */
export function budgetsCard(pods: PodResult[], facts: Facts): Content {
  if (pods.length === 0) return undefined;
  // Names can repeat, so a pod's result and its shutdown are paired by their order.
  const ended = facts.shutdowns.filter(({ pod }) => pod.goneAt !== undefined);
  const shown = tightest(pods, 30).flatMap((pod) => {
    const shutdown = ended[pods.indexOf(pod)];
    if (!shutdown) return [];
    const ending = shutdown.endings.find(({ killed }) => killed) ?? shutdown.main;
    return { pod, shutdown, phases: stoppingPhases(shutdown, ending, shutdown.exitAt, facts) };
  });
  const rows = shown.map(({ pod, shutdown, phases }) => [...podCells(pod), budgetBar(shutdown, phases, pod.killed)]);
  const drawn = new Set<string>(shown.flatMap(({ phases }) => phases.map(({ phase }) => phase)));
  const terms = fields([
    ...Object.entries(sources).filter(([source]) => pods.some((pod) => pod.source === source)),
    ['Headroom', 'What was left of the grace period when the pod had exited.'],
    ['In flight', "no502's requests that the pod was working on at SIGTERM."],
  ]);
  return card('Shutdowns', [
    table([...podColumns, 'Grace period used'], rows),
    shown.length < pods.length &&
      aside(`And ${plural(pods.length - shown.length, 'pod')} with more headroom. result.json lists them all.`),
    key([...Object.entries(phaseNames).filter(([phase]) => drawn.has(phase)), ['track', 'headroom']]),
    html`<div class="legend">${terms}</div>`,
  ]);
}
