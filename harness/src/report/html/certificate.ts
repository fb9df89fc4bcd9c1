import { certificateTitle, coveredFields, type Certificate } from '../certificate.ts';
import { dateOf } from './clock.ts';
import { page } from './page.ts';
import { badge, banner, card, fields, table } from './parts.ts';
import { html, type Content } from './template.ts';

const verdicts = { passed: 'pass', failed: 'fail', waived: 'inconclusive', 'not observable': 'inconclusive' } as const;

export const refusalCard = ({ reasons }: Pick<Certificate, 'reasons'>): Content =>
  reasons.length > 0 &&
  card(
    'Why it was refused',
    reasons.map((reason) => html`<p>${reason}</p>`),
  );

export function certificateHtml(certificate: Certificate): string {
  const { verdict, issuedAt, rules, images, manifestsHash, versions, settings } = certificate;
  const rows = rules.map(({ id, status, asks, evidence }) => [
    html`<code>${id}</code>`,
    badge(verdicts[status], status),
    asks,
    evidence,
  ]);
  return page(certificateTitle(certificate), [
    banner(
      verdict,
      certificateTitle(certificate),
      html`Issued ${dateOf(issuedAt)}. Each run is in <a href="report.html">the report</a>.`,
    ),
    refusalCard(certificate),
    card('The standard', table(['Rule', 'Status', 'Asks', 'Evidence'], rows)),
    card('What was covered', fields([...coveredFields(certificate), ['Repeats', settings.repeat]])),
    card(
      'What was tested',
      fields([
        ...images.map(({ name, digest }): [string, string] => [name, digest]),
        ['Manifests', manifestsHash],
        ['Versions', `no502 ${versions.no502}, Node ${versions.node}, Kubernetes ${versions.kubernetes.join(', ')}`],
      ]),
    ),
  ]);
}
