import type { RuleAnswer } from '../result/certificate/index.ts';
import type { Controls } from '../result/certificate/ruling.ts';
import type { Coverage, Verdict } from '../result/result.ts';
import { asText, formatCount, plural } from '../support/text.ts';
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

/** What a report says of the certificate that rests on it. `href` leads from the one page to the other. */
export type CertificateLink = Pick<Certificate, 'verdict' | 'reasons' | 'workloads'> & { href: string };

const styles = { passed: 'green', failed: 'red', waived: 'yellow', 'not observable': 'dim' } as const;

export function certificateTitle({ verdict, workloads }: Pick<Certificate, 'verdict' | 'workloads'>): string {
  return `${workloads.join(', ')}: ${{ pass: 'certified', fail: 'not certified', inconclusive: 'the certification is inconclusive' }[verdict]}`;
}

export function coveredFields({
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
  const facts = coveredFields(certificate).map(([name, text]): Row => [name, text, 'dim']);
  const head = painter(stream)('bold', `${marks[certificate.verdict]} ${asText(certificateTitle(certificate))}`);
  const reasons = certificate.reasons.map((reason): Row => ['Refused', reason, 'red']);
  return [head, ...labelled(reasons, stream), '', ...labelled(rules, stream), '', ...labelled(facts, stream), ''].join(
    '\n',
  );
}
