import type { Span } from '../../../analysis/facts.ts';
import { clock } from '../clock.ts';
import type { AxisData } from '../data.ts';
import { div, element, overlaps, pixelsOf, placed, type View } from './dom.ts';
import { lanesRow } from './lanes.ts';
import { keepDrawn } from './plot.ts';
import { followPointer } from './pointer.ts';
import { latencyRow, routeRow, rulerRow } from './routes.ts';

/** Marks closer together than this would hide what they mark. */
const leastMarkPixels = 12;

function marksOf({ faults, lanes, spansWithNoEndpoint }: AxisData, view: View): HTMLElement[] {
  const shown = faults.filter((fault) => overlaps(fault, view));
  const crowded = shown.length * leastMarkPixels > view.width;
  const flags = shown.flatMap(({ name, ...span }) => {
    const flag = placed(`fault ${span.from < view.from ? 'begun' : ''} ${crowded ? 'crowded' : ''}`, span, view);
    if (pixelsOf(span.to - span.from, view) > 3 * leastMarkPixels) flag[0]?.append(element('b', {}, name));
    return flag;
  });
  const gaps = crowded ? [] : [...lanes.map(({ gap }) => gap), ...spansWithNoEndpoint];
  return [...gaps.flatMap((gap) => placed('band', gap, view)), ...flags];
}

/** One time axis over the pods' lanes and the routes' charts, with the means to zoom it. */
export function drawAxis(figure: HTMLElement, data: AxisData): void {
  const { endsAt, opensAt, faults, lanes, routes, stepMs } = data;
  const leastMs = 10 * stepMs;
  const opening = { from: opensAt, to: endsAt };
  const rows = [
    rulerRow(),
    lanesRow(lanes),
    ...routes.map((series) => routeRow(series, stepMs)),
    ...(routes.length > 0 ? [latencyRow(data)] : []),
  ];
  const [marks, pointer] = [div('layer'), div('layer pointer')];
  const surface = div('surface', marks, ...rows.map((row) => row.element), pointer);
  const range = element('output');
  let view: View = { ...opening, width: 0 };

  function zoom({ from, to }: Span): void {
    const length = Math.max(leastMs, Math.min(to - from, endsAt));
    const start = Math.max(0, Math.min((from + to - length) / 2, endsAt - length));
    view = { from: start, to: start + length, width: Math.max(1, marks.clientWidth) };
    range.value = `${clock(view.from)} to ${clock(view.to)}`;
    marks.replaceChildren(...marksOf(data, view));
    for (const row of rows) row.draw(view);
  }

  /** Moves each end of the view by a share of its length. */
  const move = (start: number, end: number) => (): void =>
    zoom({ from: view.from + start * (view.to - view.from), to: view.to + end * (view.to - view.from) });
  const button = (text: string, title: string, onclick: () => void): HTMLElement =>
    element('button', { title, ariaLabel: title, onclick }, text);
  const jumps = element(
    'select',
    { ariaLabel: 'Zoom to a fault', hidden: faults.length === 0 },
    element('option', { hidden: true }, 'Zoom to a fault'),
    ...faults.map(({ name, from }) => element('option', {}, `${name} at ${clock(from)}`)),
  );
  jumps.addEventListener('change', () => {
    const { from, to } = faults[jumps.selectedIndex - 1]!;
    zoom({ from: from - 500, to });
    jumps.selectedIndex = 0;
  });

  const controls = div(
    'controls',
    element('span', { className: 'muted' }, range, ' · drag to zoom, double-click to go back'),
    jumps,
    button('‹', 'Earlier', move(-0.5, -0.5)),
    button('−', 'Zoom out', move(-0.5, 0.5)),
    button('+', 'Zoom in', move(0.25, -0.25)),
    button('›', 'Later', move(0.5, 0.5)),
    button('Whole run', 'Whole run', () => zoom({ from: 0, to: endsAt })),
  );
  figure.append(controls, surface);
  followPointer(surface, pointer, data, () => view, zoom);
  surface.addEventListener('dblclick', () => zoom(opening));
  keepDrawn(figure, () => zoom(view));
}
