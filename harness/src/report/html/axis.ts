import { largest, smallest } from '../../support/numbers.ts';
import type { AxisData, Section } from './data.ts';
import { faultsOf } from './faults.ts';
import { lanesOf } from './lanes.ts';
import { legendOf } from './legend.ts';
import { aside, card } from './parts.ts';
import type { Shown } from './shown.ts';
import { html, jsonScript, type Content } from './template.ts';
import { trafficOf } from './traffic.ts';

/** What one page may hold, whatever the length of the run. Its workloads share it. */
const most = { steps: 40_000, bursts: 10_000 };

function sectionOf({ result, findings, failures }: Shown, isAlone: boolean, onPage: number): Section {
  const isQuiet = !isAlone && result.verdict === 'pass' && failures.length === 0;
  return {
    heading: isAlone ? undefined : { name: result.name, verdict: result.verdict },
    spansWithNoEndpoint: findings.spansWithNoEndpoint,
    lanes: lanesOf(findings, failures, most.bursts / onPage),
    ...trafficOf(findings.timeline, failures, most.steps / onPage, isQuiet),
  };
}

/**
 * One time axis for workloads that ran together, which the page's script draws. A run that got as far as no pod and no
 * request has none.
 */
export function axisCard(workloads: Shown[], onPage: number): Content {
  const sections = workloads
    .map((each) => sectionOf(each, workloads.length === 1, onPage))
    .filter(({ lanes, routes }) => lanes.length + routes.length > 0);
  if (sections.length === 0) return undefined;
  const all = workloads.map(({ findings }) => findings);
  const endsAt = largest(all.map(({ timeline }) => timeline.endsAt));
  const loadAt = smallest(
    all.flatMap(({ timeline, firstFaultAt }) => [timeline.last('load')?.at ?? Infinity, firstFaultAt - 1000]),
  );
  const data: AxisData = {
    endsAt,
    opensAt: loadAt < endsAt ? Math.max(0, loadAt - 500) : 0,
    faults: faultsOf(workloads, endsAt),
    sections,
  };
  return card('Timeline', [
    html`<figure class="axis">${jsonScript(data)}</figure>`,
    html`<noscript>${aside('The chart needs JavaScript. The tables below do not.')}</noscript>`,
    legendOf(sections),
  ]);
}
