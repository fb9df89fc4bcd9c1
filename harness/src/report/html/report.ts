import { findingsOfAll } from '../../diagnosis/index.ts';
import type { Trend } from '../../result/regression.ts';
import type { Result, ScenarioResult } from '../../result/result.ts';
import type { Timeline } from '../../timeline/timeline.ts';
import { headline } from '../summary.ts';
import { title, worstFirst } from '../overview.ts';
import { aboutCard } from './about.ts';
import { axisCard } from './axis.ts';
import { budgetsCard } from './budgets.ts';
import { failuresCard } from './failures.ts';
import { logsCard } from './logs.ts';
import { page } from './page.ts';
import { badge, banner, card, table } from './parts.ts';
import { html, type Content, type Html } from './template.ts';
import { trendCard } from './trend.ts';
import { verdictCards } from './verdict.ts';

/** report.html. `timelines` and `trends` are in the order of the result's scenarios. */
export function toHtml(result: Result, timelines: Timeline[], trends: (Trend | undefined)[] = []): string {
  const { scenarios } = result;
  const findings = findingsOfAll(timelines);
  const sorted = worstFirst(scenarios);
  const anchorOf = (scenario: ScenarioResult): string => `scenario-${scenarios.indexOf(scenario) + 1}`;

  function article(scenario: ScenarioResult): Html {
    const index = scenarios.indexOf(scenario);
    const timeline = timelines[index]!;
    const facts = findings[index]!;
    // A request that met the idle race was answered after all.
    const { 'idle-race': _, ...blames } = facts.blames;
    const cards = [
      verdictCards(scenario, timeline),
      axisCard(facts, blames, scenarios.length),
      trendCard(trends[index]),
      budgetsCard(scenario.pods, facts),
      failuresCard(facts, blames),
      logsCard(scenario, facts, blames),
      aboutCard(scenario, timeline),
    ];
    return html`<article id="${anchorOf(scenario)}">${cards}</article>`;
  }

  const row = (scenario: ScenarioResult): Content[] => [
    badge(scenario.verdict),
    html`<a href="#${anchorOf(scenario)}">${headline(scenario)}</a>`,
    scenario.causes[0]?.id,
  ];
  const overview = scenarios.length > 1 && [
    banner(result.verdict, title(result), 'Those that did not pass come first.'),
    card('Scenarios', table(['Verdict', 'Scenario', 'Cause'], sorted.map(row))),
  ];
  return page(title(result), [overview, sorted.map(article)], { charts: true });
}
