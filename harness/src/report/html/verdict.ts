import type { Facts } from '../../analysis/facts.ts';
import type { Cause, ScenarioResult } from '../../result/result.ts';
import { controlText, coverageText, headline } from '../summary.ts';
import { fixBlocks } from '../fix.ts';
import { clock, dateOf } from './clock.ts';
import { banner, card } from './parts.ts';
import { html, type Content, type Html } from './template.ts';

const finding = (label: Content, text: string, fix?: Content): Html =>
  html`<section class="card finding">
    <div>
      <h2>${label}</h2>
      <p>${text}</p>
    </div>
    ${
      fix &&
      html`<div>
        <h2>Fix</h2>
        ${fix}
      </div>`
    }
  </section>`;

const causeCard = ({ id, evidence, fix }: Cause, index: number): Html =>
  finding(
    html`${index === 0 ? 'Cause' : 'Also'} <code>${id}</code>`,
    evidence,
    fixBlocks(fix).map(({ code, text }) => (code ? html`<pre>${text}</pre>` : html`<p>${text}</p>`)),
  );

/** The verdict, then each cause with its fix, or what a pass covered. */
export function verdictCards(result: ScenarioResult, { timeline }: Facts): Content {
  const [run, workload] = [timeline.last('run'), timeline.last('workload')];
  const about = [
    workload && `${workload.type} ${workload.name}`,
    run && dateOf(run.startedAt),
    `took ${clock(Math.round(result.seconds.total) * 1000)}`,
  ];
  const head = banner(result.verdict, headline(result), about.filter(Boolean).join(' · '));
  const { verdict, causes, coverage } = result;
  if (verdict !== 'pass') return [head, causes.map(causeCard)];
  if (causes.length > 0) {
    const seen = causes.map(({ id, evidence }) => html`<p class="muted"><code>${id}</code> ${evidence}</p>`);
    return [head, card('Control', [html`<p>${controlText}</p>`, seen])];
  }
  const untested = coverage.untested.map(({ text }) => html`<p>${text}</p>`);
  return [head, finding('Covered', coverageText(result)), untested.length > 0 && card('Not tested', untested)];
}
