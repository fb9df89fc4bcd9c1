import type { Findings } from '../../diagnosis/cause.ts';
import type { Trend } from '../../result/regression.ts';
import type { Result } from '../../result/result.ts';
import { certificateTitle, type CertificateLink } from '../certificate.ts';
import { title, worstFirst } from '../overview.ts';
import { aboutCard } from './about.ts';
import { axisCard } from './axis.ts';
import { budgetsCard } from './budgets.ts';
import { failureGroupsOf } from './failure-groups.ts';
import { failuresCard } from './failures.ts';
import { logsCard } from './logs.ts';
import { opening } from './opening.ts';
import { page } from './page.ts';
import { releaseCard } from './release.ts';
import type { Shown } from './shown.ts';
import { html, type Content, type Html } from './template.ts';
import { trendCard } from './trend.ts';
import { verdictCards } from './verdict.ts';

export interface Extras {
  /** In the order of the result's scenarios. */
  trends?: (Trend | undefined)[];
  certificate?: CertificateLink;
}

function article({ result, findings, failures, trend, anchor }: Shown, timeline?: Content): Html {
  const cards = [
    verdictCards(result, findings),
    timeline,
    trendCard(trend),
    budgetsCard(result.pods, findings),
    failuresCard(failures),
    logsCard(result, findings, failures),
    aboutCard(result, findings.timeline),
  ];
  return html`<article id="${anchor}">${cards}</article>`;
}

/** report.html. `findings` are in the order of the result's scenarios. */
export function toHtml(result: Result, findings: Findings[], { trends = [], certificate }: Extras = {}): string {
  const shown = worstFirst(result.scenarios).flatMap((scenario): Shown | [] => {
    const index = result.scenarios.indexOf(scenario);
    const own = findings[index];
    if (!own) return [];
    const anchor = `scenario-${index + 1}`;
    return { result: scenario, findings: own, failures: failureGroupsOf(own), trend: trends[index], anchor };
  });
  const applications = Map.groupBy(shown, (each) => each.findings.timeline.last('run')?.application ?? each);
  const body = [...applications.values()].map((workloads) => {
    const timeline = [axisCard(workloads, shown.length), releaseCard(workloads[0]?.findings.timeline)];
    return workloads.length > 1
      ? [timeline, workloads.map((each) => article(each))]
      : workloads.map((each) => article(each, timeline));
  });
  const name = certificate ? certificateTitle(certificate) : title(result);
  return page(name, [opening(result, shown, certificate), body], { charts: true });
}
