import type { ScenarioResult } from '../../result/result.ts';
import { formatCount } from '../../support/text.ts';
import type { Timeline } from '../../timeline/timeline.ts';
import { briefNotes, coverageText } from '../summary.ts';
import { card, fields } from './parts.ts';
import { html, type Html } from './template.ts';

/** The command that repeats the run, and what it ran on. */
export function aboutCard(result: ScenarioResult, timeline: Timeline): Html {
  const [run, cluster] = [timeline.last('run'), timeline.last('cluster')];
  const { verdict, requests, coverage } = result;
  const notes = briefNotes(result);
  const outcomes = Object.entries(requests.byStatus).map(([outcome, count]) => `${formatCount(count)} × ${outcome}`);
  return card(
    'This run',
    fields([
      ['Repeat it', run?.command && html`<pre class="command">${run.command}</pre>`],
      ['Covered', verdict !== 'pass' && coverageText(result)],
      ['Answers', outcomes.join(', ')],
      ['Latency', coverage.p99Ms !== undefined && `99% of successful probes within ${formatCount(coverage.p99Ms)} ms`],
      ['Cluster', cluster && `${cluster.name} ${cluster.version}`],
      [
        'Images',
        timeline
          .all('image')
          .map(({ name, digest }) => `${name} (${digest.slice(0, 19)})`)
          .join(', '),
      ],
      ['Recorded by', run && `no502 ${run.version}`],
      ['Notes', notes.length > 0 && notes.map((note) => html`<p>${note}</p>`)],
    ]),
  );
}
