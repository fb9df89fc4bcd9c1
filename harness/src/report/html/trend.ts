import { measures, type Measure, type Sample, type Trend } from '../../result/regression.ts';
import { dateOf } from './clock.ts';
import type { TrendData } from './data.ts';
import { badge, card, key, table } from './parts.ts';
import { html, jsonScript, type Content, type Html } from './template.ts';
import { formatSeconds } from '../../support/duration.ts';

const mostRuns = 100;

function chart({ current, limits }: Trend, samples: Sample[], measure: Measure): Html {
  const data: TrendData = {
    labels: samples.map(({ startedAt }) => dateOf(startedAt).slice(5, 16)),
    medians: samples.map((sample) => sample[measure].medianMs / 1000),
    worst: samples.map((sample) => sample[measure].worstMs / 1000),
    current: samples.indexOf(current),
    limit: limits && limits[measure] / 1000,
  };
  return html`<figure class="trend">
    <figcaption>${measures[measure].label}</figcaption>
    ${jsonScript(data)}
  </figure>`;
}

/** Shutdown time and headroom over the earlier runs and this one. */
export function trendCard(trend: Trend | undefined): Content {
  if (!trend) return undefined;
  const samples = [...trend.earlier.slice(-mostRuns), trend.current];
  const rows = samples
    .toReversed()
    .map((sample) => [
      `${dateOf(sample.startedAt)}${sample === trend.current ? ' (this run)' : ''}`,
      badge(sample.verdict),
      sample.shutdown.eachMs.length,
      ...[sample.shutdown, sample.headroom].flatMap(({ medianMs, worstMs }) => [medianMs, worstMs].map(formatSeconds)),
    ]);
  return card('Trend', [
    html`<p class="conclusion">${trend.conclusion}</p>`,
    html`<div class="pair">${chart(trend, samples, 'shutdown')}${chart(trend, samples, 'headroom')}</div>`,
    key([
      ['line-0', 'median pod'],
      ['line-2', 'worst pod'],
      ['limit', 'the median regresses past this'],
    ]),
    html`<details>
      <summary>Run by run</summary>
      ${table(['Started', 'Verdict', 'Pods', 'Median shutdown', 'Longest', 'Median headroom', 'Least'], rows)}
    </details>`,
  ]);
}
