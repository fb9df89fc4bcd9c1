import type { AxisData } from '../data.ts';
import { areCrowded, element, letterPixels, overlaps, pixelsOf, placed, type View } from './dom.ts';

const rowPixels = 18;

/** A line at each fault. Its name is written whole in one of two rows, or else left to the pointer. */
export function faultMarks(faults: AxisData['faults'], view: View): HTMLElement[] {
  const shown = faults.filter((fault) => overlaps(fault, view));
  const crowded = areCrowded(shown.length, view);
  const takenUntil = [0, 0];
  return shown.flatMap(({ name, ...span }) => {
    const flag = placed(`fault ${span.from < view.from ? 'begun' : ''} ${crowded ? 'crowded' : ''}`, span, view);
    const width = name.length * letterPixels + 16;
    const start = Math.max(0, pixelsOf(span.from - view.from, view));
    const left = Math.min(start, view.width - width);
    const row = takenUntil.findIndex((until) => until <= left);
    if (crowded || row < 0) return flag;
    takenUntil[row] = left + width;
    const label = element('b', {}, name);
    Object.assign(label.style, { top: `${row * rowPixels}px`, left: `${left - start}px` });
    flag[0]?.append(label);
    return flag;
  });
}
