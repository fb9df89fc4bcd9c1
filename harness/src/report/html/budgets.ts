import type { Facts } from '../../analysis/facts.ts';
import type { PodResult } from '../../result/result.ts';
import type { Shutdown } from '../../analysis/shutdowns.ts';
import { formatSeconds } from '../../support/duration.ts';
import { plural } from '../../support/text.ts';
import { podCells, podColumns, tightest } from '../summary.ts';
import { key } from './axis.ts';
import { stoppingPhases } from './lanes.ts';
import { aside, card, table } from './parts.ts';
import { html, type Content, type Html } from './template.ts';

function budgetBar(shutdown: Shutdown, { killed }: PodResult): Html {
  const { deletedAt, deadline, exitAt } = shutdown;
  const share = (ms: number): string => ((100 * ms) / Math.max(1, deadline - deletedAt, exitAt - deletedAt)).toFixed(1);
  const phases = stoppingPhases(shutdown).map(
    ({ phase, from, to }) => html`<i class="${phase}" style="width:${share(to - from)}%"></i>`,
  );
  const kill = killed && html`<i class="killed" style="left:${share(exitAt - deletedAt)}%"></i>`;
  return html`<div class="budget">
    <span class="track">${phases}${kill}</span>
    ${formatSeconds(exitAt - deletedAt)} of ${formatSeconds(deadline - deletedAt)}
  </div>`;
}

/** Each pod's shutdown against its grace period. */
export function budgetsCard(pods: PodResult[], { shutdowns }: Facts): Content {
  if (pods.length === 0) return undefined;
  // Names can repeat, so a pod's result and its shutdown are paired by their order.
  const ended = shutdowns.filter(({ pod }) => pod.goneAt !== undefined);
  const shown = tightest(pods, 30);
  const rows = shown.map((pod) => [...podCells(pod), budgetBar(ended[pods.indexOf(pod)]!, pod)]);
  return card('Shutdowns', [
    table([...podColumns, 'Grace period used'], rows),
    shown.length < pods.length &&
      aside(`And ${plural(pods.length - shown.length, 'pod')} with more headroom. result.json lists them all.`),
    key([
      ['hook', 'hook'],
      ['draining', 'draining'],
      ['track', 'headroom'],
    ]),
  ]);
}
