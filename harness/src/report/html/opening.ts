import type { Result } from '../../result/result.ts';
import { certificateTitle, type CertificateLink } from '../certificate.ts';
import { overviewCells, overviewColumns, title } from '../overview.ts';
import { refusalCard } from './certificate.ts';
import { dateOf } from './clock.ts';
import { badge, banner, card, table } from './parts.ts';
import type { Shown } from './shown.ts';
import { html, type Content } from './template.ts';

const startOf = ({ findings }: Shown): string => dateOf(findings.timeline.last('run')?.startedAt ?? '');

function overviewTable(shown: Shown[]): Content {
  const isDated = new Set(shown.map(startOf)).size > 1;
  const rows = shown.map((each) => {
    const [name, , cause, fix] = overviewCells(each.result);
    const cells = [html`<a href="#${each.anchor}">${name}</a>`, badge(each.result.verdict), cause, fix];
    return isDated ? [...cells, startOf(each)] : cells;
  });
  return html`<div class="overview">${table(isDated ? [...overviewColumns, 'Started'] : overviewColumns, rows)}</div>`;
}

/** The verdict on the whole, and one row for each workload. A lone workload's own verdict is all that it needs. */
export function opening(result: Result, shown: Shown[], certificate: CertificateLink | undefined): Content {
  if (shown.length < 2 && !certificate) return undefined;
  const head = certificate
    ? [
        banner(
          certificate.verdict,
          certificateTitle(certificate),
          html`These are the runs behind <a href="${certificate.href}">the certificate</a>.`,
        ),
        refusalCard(certificate),
      ]
    : banner(result.verdict, title(result), 'Those that did not pass come first.');
  return [head, card('Overview', overviewTable(shown))];
}
