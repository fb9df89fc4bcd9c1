import type { Span } from '../../../analysis/facts.ts';
import { clock } from '../clock.ts';
import type { AxisData } from '../data.ts';
import { div, element, type View } from './dom.ts';
import { faultMarks } from './faults.ts';
import { keepDrawn } from './plot.ts';
import { followPointer } from './pointer.ts';
import { rulerRow } from './routes.ts';
import { sectionRow } from './section.ts';

/** One time axis over the pods' lanes and the routes' charts, with the means to zoom it. */
export function drawAxis(figure: HTMLElement, data: AxisData): void {
  const { endsAt, opensAt, faults, sections } = data;
  const leastMs = 10 * Math.max(...sections.map(({ stepMs }) => stepMs));
  const opening = { from: opensAt, to: endsAt };
  const rows = [rulerRow(), ...sections.map(sectionRow)];
  const [marks, pointer] = [div('layer faults'), div('layer pointer')];
  const surface = div('surface', marks, ...rows.map((row) => row.element), pointer);
  const range = element('output');
  let view: View = { ...opening, width: 0 };

  /** `choice` is the option that the list of faults then shows. The arrow keys go on from there. */
  function zoom({ from, to }: Span, choice = 0): void {
    jumps.selectedIndex = choice;
    const length = Math.max(leastMs, Math.min(to - from, endsAt));
    const start = Math.max(0, Math.min((from + to - length) / 2, endsAt - length));
    view = { from: start, to: start + length, width: Math.max(1, marks.clientWidth) };
    range.value = `${clock(view.from)} to ${clock(view.to)}`;
    marks.replaceChildren(...faultMarks(faults, view));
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
    element('option', {}, 'Zoom to a fault'),
    ...faults.map(({ name, from }) => element('option', {}, `${name} at ${clock(from)}`)),
  );
  jumps.addEventListener('change', () => {
    const fault = faults[jumps.selectedIndex - 1];
    zoom(fault ? { from: fault.from - 500, to: fault.to } : opening, jumps.selectedIndex);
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
  keepDrawn(figure, () => zoom(view, jumps.selectedIndex));
}
