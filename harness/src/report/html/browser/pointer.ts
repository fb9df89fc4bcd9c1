import type { Span } from '../../../analysis/facts.ts';
import { formatCount } from '../../../support/text.ts';
import { clock } from '../clock.ts';
import type { AxisData, Section } from '../data.ts';
import { bucketsOf } from './buckets.ts';
import { div, element, instant, pixelsOf, placed, type View } from './dom.ts';

const leastDragPixels = 6;

function readout({ faults }: AxisData, section: Section | undefined, at: number, view: View): HTMLElement {
  const { routes = [], stepMs = 0 } = section ?? {};
  const fault = faults.findLast(({ from }) => from <= at);
  const title = element('b', {}, clock(at), fault ? `, ${fault.name}` : '');
  const lines = routes.flatMap((series) => {
    const bucket = bucketsOf(series, stepMs, view).find(({ from, to }) => at >= from && at < to);
    if (!bucket || bucket.served + bucket.failed === 0) return [];
    const { served, failed, slowestMs } = bucket;
    const slowest = served > 0 ? `, slowest ${formatCount(slowestMs)} ms` : '';
    return div('', `${series.route}: ${formatCount(failed)} of ${formatCount(served + failed)} failed${slowest}`);
  });
  return div(`readout ${at > (view.from + view.to) / 2 ? 'before' : ''}`, title, ...lines);
}

/** Shows the figures under the pointer in `layer`, and zooms to what it drags over. */
export function followPointer(
  surface: HTMLElement,
  layer: HTMLElement,
  data: AxisData,
  viewOf: () => View,
  zoom: (span: Span) => void,
): void {
  let anchor: number | undefined;
  function timeOf({ clientX }: PointerEvent): number {
    const { from, to, width } = viewOf();
    return from + (to - from) * Math.min(1, Math.max(0, (clientX - layer.getBoundingClientRect().left) / width));
  }
  function dragged(at: number): Span | undefined {
    if (anchor === undefined || pixelsOf(Math.abs(at - anchor), viewOf()) < leastDragPixels) return undefined;
    return { from: Math.min(anchor, at), to: Math.max(anchor, at) };
  }
  function clear(): void {
    anchor = undefined;
    layer.replaceChildren();
  }

  surface.addEventListener('pointerdown', (event) => {
    if (event.button === 0) anchor = timeOf(event);
  });
  surface.addEventListener('pointermove', (event) => {
    const [at, view] = [timeOf(event), viewOf()];
    const { left, top } = layer.getBoundingClientRect();
    const selection = placed('selection', dragged(at), view);
    if (selection.length > 0) surface.setPointerCapture(event.pointerId);
    const cursor = event.clientX < left ? [] : placed('cursor', instant(at), view);
    const above = [...surface.querySelectorAll('.section')].findLastIndex(
      (section) => section.getBoundingClientRect().top <= event.clientY,
    );
    const figures = readout(data, data.sections[Math.max(0, above)], at, view);
    figures.style.top = `${event.clientY - top}px`;
    cursor[0]?.append(figures);
    layer.replaceChildren(...selection, ...cursor);
  });
  surface.addEventListener('pointerup', (event) => {
    const span = dragged(timeOf(event));
    clear();
    if (span) zoom(span);
  });
  surface.addEventListener('pointerleave', clear);
}
