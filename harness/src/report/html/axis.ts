import type { Blames } from '../../diagnosis/blame.ts';
import type { Facts } from '../../analysis/facts.ts';
import { phaseNames, type AxisData } from './data.ts';
import { lanesOf } from './lanes.ts';
import { aside, card } from './parts.ts';
import { html, jsonScript, type Content, type Html } from './template.ts';
import { trafficOf } from './traffic.ts';

/** What one page may hold, whatever the length of the run. Its scenarios share it. */
const most = { steps: 40_000, bursts: 10_000 };

export const key = (pairs: [look: string, meaning: string][]): Html =>
  html`<ul class="key">
    ${pairs.map(([look, meaning]) => html`<li><i class="${look}"></i>${meaning}</li>`)}
  </ul>`;

const axisKey = key([
  ...Object.entries(phaseNames),
  ['exit', 'exit'],
  ['killed', 'SIGKILL'],
  ['deadline', 'deadline'],
  ['routed', 'sent to'],
  ['gap', 'sent to, not listening'],
  ['burst', 'failures'],
]);

function axisData(facts: Facts, blames: Blames, scenarios: number): AxisData {
  const { timeline, firstFaultAt } = facts;
  const faults = timeline.all('fault');
  const loadAt = Math.min(timeline.last('load')?.at ?? Infinity, firstFaultAt - 1000);
  return {
    endsAt: timeline.endsAt,
    opensAt: loadAt < timeline.endsAt ? Math.max(0, loadAt - 500) : 0,
    faults: faults.map(({ name, at }, index) => ({ name, from: at, to: faults[index + 1]?.at ?? timeline.endsAt })),
    spansWithNoEndpoint: facts.spansWithNoEndpoint,
    lanes: lanesOf(facts, blames, most.bursts / scenarios),
    ...trafficOf(
      timeline,
      Object.values(blames).flatMap(({ failures }) => failures),
      most.steps / scenarios,
    ),
  };
}

/** The time axis, which the page's script draws. A run that got as far as no pod and no request has none. */
export function axisCard(facts: Facts, blames: Blames, scenarios: number): Content {
  const data = axisData(facts, blames, scenarios);
  if (data.lanes.length + data.routes.length === 0) return undefined;
  return card('Timeline', [
    html`<figure class="axis">${jsonScript(data)}</figure>`,
    html`<noscript>${aside('The chart needs JavaScript. The tables below do not.')}</noscript>`,
    axisKey,
  ]);
}
