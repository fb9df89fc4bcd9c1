import type { Section } from '../data.ts';
import { areCrowded, div, element, overlaps, placed, type Row } from './dom.ts';
import { lanesRow } from './lanes.ts';
import { latencyRow, routeRow } from './routes.ts';

/** One workload's lanes and charts, shaded where its requests were bound to fail. */
export function sectionRow(section: Section): Row {
  const { heading, lanes, routes, stepMs, spansWithNoEndpoint } = section;
  const hasLatency = routes.some(({ route }) => route !== 'all routes');
  const rows = [
    lanesRow(lanes),
    ...routes.map((series) => routeRow(series, stepMs, !hasLatency)),
    ...(hasLatency ? [latencyRow(section)] : []),
  ];
  const gaps = [...lanes.flatMap(({ gap }) => gap ?? []), ...spansWithNoEndpoint];
  const bands = div('layer');
  const whole = div('section', bands, ...rows.map((row) => row.element));
  if (heading) {
    const verdict = element('span', { className: `badge ${heading.verdict}` }, heading.verdict);
    whole.prepend(element('h3', {}, heading.name, ' ', verdict));
  }
  return {
    element: whole,
    draw(view) {
      const shown = gaps.filter((gap) => overlaps(gap, view));
      bands.replaceChildren(
        ...(areCrowded(shown.length, view) ? [] : shown.flatMap((gap) => placed('band', gap, view))),
      );
      for (const row of rows) row.draw(view);
    },
  };
}
