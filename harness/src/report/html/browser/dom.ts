import type { Span } from '../../../analysis/facts.ts';

/** An element. Strings among its children stay text. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const div = (className: string, ...children: (Node | string)[]): HTMLDivElement =>
  element('div', { className }, ...children);

/** The stretch of the run that is shown, and how many pixels it has. */
export interface View extends Span {
  width: number;
}

/** A row of the time axis. */
export interface Row {
  element: HTMLElement;
  draw(view: View): void;
}

export const overlaps = ({ from, to }: Span, view: Span): boolean => from <= view.to && to >= view.from;

export const pixelsOf = (ms: number, { from, to, width }: View): number => (ms / (to - from)) * width;

/** An element over as much of `span` as is in view, or none. */
export function placed(className: string, span: Span | undefined, view: View, title = ''): HTMLElement[] {
  if (!span || !overlaps(span, view)) return [];
  const [from, to] = [Math.max(span.from, view.from), Math.min(span.to, view.to)];
  const made = element('i', { className, title });
  made.style.left = `${pixelsOf(from - view.from, view)}px`;
  if (span.to > span.from) made.style.width = `${pixelsOf(to - from, view)}px`;
  return [made];
}

export const instant = (at: number): Span => ({ from: at, to: at });

/** About how wide a letter of a label is. */
export const letterPixels = 6.5;

/** Marks closer together than this would hide what they mark. */
export const areCrowded = (count: number, view: View): boolean => count * 12 > view.width;
