import { join } from 'node:path';
import type { RuleAnswer } from '../result/certificate/index.ts';
import type { Controls } from '../result/certificate/ruling.ts';
import type { Coverage, Verdict } from '../result/result.ts';
import { save } from '../support/save.ts';
import { asText, formatCount, plural, toJson } from '../support/text.ts';
import { page } from './html/page.ts';
import { badge, banner, card, fields, table } from './html/parts.ts';
import { html } from './html/template.ts';
import { labelled, painter, type Row } from './layout.ts';
import { marks } from './summary.ts';

export interface Certificate {
  verdict: Verdict;
  /** Why it was refused. */
  reasons: string[];
  workloads: string[];
  issuedAt: string;
  /** SHA-256 of the objects as they were read, so that comments and layout do not change it. */
  manifestsHash: string;
  /** What the release's pods ran, as their nodes report it. */
  images: { name: string; digest: string }[];
  /** The version before the release. No rule is answered by its pods. */
  rolledFrom: { name: string; images: Certificate['images'] } | null;
  versions: { no502: string; node: string; kubernetes: string[] };
  settings: { lagSeconds: number; rate: number; repeat: number };
  covered: {
    requests: number;
    failed: number;
    shutdowns: number;
    inFlight: number;
    longestGapMs: number;
    faults: Record<string, number>;
    drain: Coverage['drain'];
    untested: Coverage['untested'];
  };
  shutdownSeconds: { p50: number; p95: number; p99: number; max: number } | null;
  controls: Controls;
  rules: RuleAnswer[];
}

const verdicts = { passed: 'pass', failed: 'fail', waived: 'inconclusive', 'not observable': 'inconclusive' } as const;
const styles = { passed: 'green', failed: 'red', waived: 'yellow', 'not observable': 'dim' } as const;

function title({ verdict, workloads }: Certificate): string {
  return `${workloads.join(', ')}: ${{ pass: 'certified', fail: 'not certified', inconclusive: 'the certification is inconclusive' }[verdict]}`;
}

function coverage({
  covered,
  shutdownSeconds: seconds,
  controls,
  settings,
  images,
  rolledFrom,
}: Certificate): [string, string][] {
  const seen = (saw: boolean): string => (saw ? 'seen' : 'NOT seen');
  return [
    [
      'Release',
      `${[...new Set(images.map(({ name }) => name))].join(', ')}${rolledFrom ? `, rolled from ${rolledFrom.name} and back` : ''}`,
    ],
    [
      'Faults',
      Object.entries(covered.faults)
        .map(([name, count]) => `${count} × ${name}`)
        .join(', '),
    ],
    [
      'Requests',
      `${formatCount(covered.requests)} at ${formatCount(settings.rate)} a second, ${formatCount(covered.failed)} failed, at most ${Math.ceil(covered.longestGapMs)} ms apart, with a lag of ${settings.lagSeconds} s`,
    ],
    [
      'Shutdowns',
      `${covered.shutdowns}, with ${plural(covered.inFlight, 'request')} in flight${seconds ? `: p50 ${seconds.p50} s, p95 ${seconds.p95} s, p99 ${seconds.p99} s, longest ${seconds.max} s` : ''}`,
    ],
    [
      'Controls',
      `On this cluster, a 502 was ${seen(controls.saw502)}, a SIGKILL was ${seen(controls.sawSigkill)} and a cut request was ${seen(controls.sawCut)}`,
    ],
    ...covered.untested.map(({ text }): [string, string] => ['Not tested', text]),
  ];
}

export function formatCertificate(certificate: Certificate, stream: NodeJS.WriteStream): string {
  const rules = certificate.rules.map(({ id, status, evidence }): Row => [
    `${id.padEnd(13)}  ${status}`,
    evidence,
    styles[status],
  ]);
  const facts = coverage(certificate).map(([name, text]): Row => [name, text, 'dim']);
  const head = painter(stream)('bold', `${marks[certificate.verdict]} ${asText(title(certificate))}`);
  const reasons = certificate.reasons.map((reason): Row => ['Refused', reason, 'red']);
  return [head, ...labelled(reasons, stream), '', ...labelled(rules, stream), '', ...labelled(facts, stream), ''].join(
    '\n',
  );
}

function certificateHtml(certificate: Certificate): string {
  const { verdict, issuedAt, rules, images, manifestsHash, versions, settings } = certificate;
  const rows = rules.map(({ id, status, asks, evidence }) => [
    html`<code>${id}</code>`,
    badge(verdicts[status], status),
    asks,
    evidence,
  ]);
  return page(title(certificate), [
    banner(verdict, title(certificate), html`Issued ${issuedAt}. Each run is in <a href="report.html">the report</a>.`),
    certificate.reasons.length > 0 &&
      card(
        'Why it was refused',
        certificate.reasons.map((reason) => html`<p>${reason}</p>`),
      ),
    card('The standard', table(['Rule', 'Status', 'Asks', 'Evidence'], rows)),
    card('What was covered', fields([...coverage(certificate), ['Repeats', settings.repeat]])),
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

export async function writeCertificate(folder: string, certificate: Certificate): Promise<void> {
  await save('--out', join(folder, 'certificate.json'), toJson(certificate));
  await save('--out', join(folder, 'certificate.html'), certificateHtml(certificate));
}
