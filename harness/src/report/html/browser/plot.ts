import uPlot from 'uplot';

/** Room on a plot's left for its values. The lanes and the overlay leave as much, in axis.css. */
export const valuesWidth = 56;

/** A colour of the stylesheet. It is read at each drawing, so that the charts follow a change of theme. */
export const colour = (name: string) => (): string =>
  getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

/** The look of the stylesheet's `line-0` and on, which tells series apart without colour. */
export const line = (index: number): uPlot.Series => ({
  stroke: colour(`line-${index}`),
  dash: [[], [7, 3], [2, 3], [10, 3, 2, 3], [4, 6]][index]?.map((length) => length * devicePixelRatio),
  width: 1.5,
  points: { show: false },
});

export const axis = (options: uPlot.Axis): uPlot.Axis => ({
  stroke: colour('muted'),
  font: `11px ${getComputedStyle(document.body).fontFamily}`,
  grid: { stroke: colour('grid'), width: 1 },
  ticks: { show: false },
  gap: 6,
  ...options,
});

export const plot = (parent: HTMLElement, options: Omit<uPlot.Options, 'width'>): uPlot =>
  new uPlot(
    { width: parent.clientWidth, legend: { show: false }, cursor: { show: false }, ...options },
    options.series.map(() => []) as unknown as uPlot.AlignedData,
    parent,
  );

/** Draws now, and again when the width or the theme changes. */
export function keepDrawn(target: HTMLElement, draw: () => void): void {
  let width = target.clientWidth;
  new ResizeObserver(() => {
    if (target.clientWidth === width) return;
    width = target.clientWidth;
    requestAnimationFrame(draw);
  }).observe(target);
  for (const query of ['(prefers-color-scheme: dark)', 'print']) matchMedia(query).addEventListener('change', draw);
  draw();
}
