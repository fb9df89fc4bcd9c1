import type { TrendData } from '../data.ts';
import { axis, colour, keepDrawn, line, plot, valuesWidth } from './plot.ts';

const height = 190;

export function drawTrend(figure: HTMLElement, { labels, medians, worst, current, limit }: TrendData): void {
  const dots = (index: number, size: number) => ({ show: true, size, fill: colour(`line-${index}`) });
  const drawn = plot(figure, {
    height,
    padding: [10, 24, 0, 0],
    scales: {
      x: { time: false, range: [-0.3, labels.length - 0.7] },
      y: { range: (_, _least, most) => [0, Math.max(0.1, most * 1.1)] },
    },
    series: [
      {},
      { ...line(1), stroke: colour('fail') },
      { ...line(2), points: dots(2, 4) },
      { ...line(0), width: 2, points: dots(0, 6) },
      { ...line(0), points: { show: true, size: 14, width: 2, fill: 'transparent' } },
    ],
    axes: [
      axis({
        size: 26,
        // Counted from the current run, so that it always has a label.
        splits: ({ width }) =>
          [...labels.keys()].filter((run) => (run - current) % Math.ceil((labels.length * 110) / width) === 0),
        values: (_, runs) => runs.map((run) => (run === current ? 'this run' : (labels[run] ?? ''))),
      }),
      axis({ size: valuesWidth, values: (_, ticks) => ticks.map((seconds) => `${seconds} s`) }),
    ],
  });
  const limits = labels.map(() => limit ?? null);
  const ring = medians.map((seconds, run) => (run === current ? seconds : null));
  keepDrawn(figure, () => {
    drawn.setSize({ width: figure.clientWidth, height });
    drawn.setData([[...labels.keys()], limits, worst, medians, ring]);
  });
}
