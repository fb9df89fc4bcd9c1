import uPlot from 'uplot';
import { sum } from '../../../support/numbers.ts';
import { formatCount } from '../../../support/text.ts';
import { clock } from '../clock.ts';
import type { RouteSeries, Section } from '../data.ts';
import { bucketsOf, type Bucket } from './buckets.ts';
import { div, element, type Row, type View } from './dom.ts';
import { axis, colour, line, plot, valuesWidth } from './plot.ts';

const second = 1000;
const tickMs = [0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21_600, 86_400].map(
  (seconds) => seconds * second,
);
/** One failure among thousands must still show, so no bar of them is lower than this share of the plot. */
const leastBar = 0.1;

const decades = [1, 10, 100, 1000, 10_000, 100_000, 1_000_000];
const decade = (round: (power: number) => number, ms: number): number => 10 ** round(Math.log10(ms));

const middleOf = ({ from, to }: Bucket): number => (from + to) / 2;

interface Chart {
  label: (Node | string)[];
  height: number;
  series: uPlot.Series[];
  y: uPlot.Scale;
  values: uPlot.Axis;
  times?: uPlot.Axis;
  dataOf(view: View): uPlot.AlignedData;
}

function chartRow(chart: Chart): Row {
  const { height, series, y, values, times } = chart;
  const canvas = div('plot');
  const drawn = plot(canvas, {
    height,
    padding: [times?.side === 0 ? 0 : 10, 0, times ? 0 : 8, 0],
    scales: { x: { time: false, auto: false }, y },
    series: [{}, ...series],
    axes: [
      axis({
        incrs: tickMs,
        space: 80,
        size: times ? 24 : 0,
        // A label at the very edge would be cut in half.
        values: (self, ticks) =>
          ticks.map((at) => (times && self.valToPos(at, 'x') < self.width - valuesWidth - 24 ? clock(at) : '')),
        ...times,
      }),
      axis({ size: valuesWidth, space: 22, ...values }),
    ],
  });
  return {
    element: div('row', div('label', ...chart.label), canvas),
    draw: (view) =>
      drawn.batch(() => {
        drawn.setSize({ width: view.width + valuesWidth, height });
        drawn.setData(chart.dataOf(view), false);
        drawn.setScale('x', { min: view.from, max: view.to });
      }),
  };
}

export const rulerRow = (): Row =>
  chartRow({
    label: [],
    height: 26,
    series: [{}],
    y: { range: [0, 1] },
    values: { values: () => [], grid: { show: false } },
    times: { side: 0 },
    dataOf: ({ from, to }) => [
      [from, to],
      [null, null],
    ],
  });

/** Requests a second on one route, with those that failed in front. */
export function routeRow(series: RouteSeries, stepMs: number, hasTimes: boolean): Row {
  const failed = sum(series.failed);
  const bars = { paths: uPlot.paths.bars?.({ size: [1, Infinity] }), width: 0, points: { show: false } };
  return chartRow({
    label: [
      element('b', {}, series.route),
      element('small', {}, `${formatCount(sum(series.served) + failed)} sent`),
      element('small', { className: failed > 0 ? 'failed' : '' }, `${formatCount(failed)} failed`),
    ],
    height: hasTimes ? 80 : 72,
    times: hasTimes ? { side: 2 } : undefined,
    series: [
      { ...bars, fill: colour('served') },
      { ...bars, fill: colour('fail') },
    ],
    y: { range: (_, _least, most) => [0, most || 1] },
    values: { values: (_, ticks) => ticks.map((rate) => `${formatCount(rate)}/s`) },
    dataOf(view) {
      const buckets = bucketsOf(series, stepMs, view);
      const rate = (count: number, { from, to }: Bucket): number => (count * second) / (to - from);
      const sent = buckets.map((bucket) => rate(bucket.served + bucket.failed, bucket));
      const least = Math.max(...sent) * leastBar;
      const failures = buckets.map((bucket) => (bucket.failed ? Math.max(least, rate(bucket.failed, bucket)) : null));
      return [buckets.map(middleOf), sent, failures];
    },
  });
}

/** The points that no line reaches, as at a low rate. */
function lonePoints({ data }: uPlot, series: number): number[] {
  const values = [...(data[series] ?? [])];
  return [...values.keys()].filter((index) => values[index] && !values[index - 1] && !values[index + 1]);
}

/** The slowest success of each route. */
export function latencyRow({ routes, stepMs }: Section): Row {
  const names = routes.map(({ route }, index) =>
    element('small', {}, element('i', { className: `line-${index}` }), route),
  );
  return chartRow({
    label: [element('b', {}, 'slowest success'), ...names],
    height: 124,
    series: routes.map((_, index) => ({ ...line(index), points: { show: false, size: 3, filter: lonePoints } })),
    y: { distr: 3, range: (_, least, most) => [decade(Math.floor, least || 1), decade(Math.ceil, (most || 1) + 1)] },
    values: {
      splits: (_, _axis, least, most) => decades.filter((ms) => ms >= least && ms <= most),
      filter: (_, ticks) => ticks,
      values: (_, ticks) => ticks.map((ms) => (ms < second ? `${ms} ms` : `${ms / second} s`)),
    },
    times: { side: 2 },
    dataOf(view) {
      const all = routes.map((series) => bucketsOf(series, stepMs, view));
      const slowest = ({ served, slowestMs }: Bucket): number | null => (served > 0 ? Math.max(1, slowestMs) : null);
      return [(all[0] ?? []).map(middleOf), ...all.map((buckets) => buckets.map(slowest))];
    },
  });
}
