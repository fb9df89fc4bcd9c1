import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';

const folder = join(import.meta.dirname, '../../cases');

/** The answer that a file's first lines give. `a|b` allows either. */
export function knownAnswerIn(file: string) {
  const text = readFileSync(file, 'utf8');
  const field = (name: string) => new RegExp(`^# ${name}: (.+)$`, 'm').exec(text)?.[1];
  return {
    name: basename(file, '.yaml'),
    args: [file, ...(field('flags')?.split(' ') ?? [])],
    verdict: field('verdict')!,
    cause: field('cause'),
    says: field('says'),
    nightly: field('project') === 'nightly',
  };
}

/** Each workload with a known answer. */
export const cases = readdirSync(folder)
  .filter((file) => file.endsWith('.yaml'))
  .map((file) => knownAnswerIn(join(folder, file)));

/** A costly server, or two in a pod, needs most of two cores. Beside another run it starves, and is inconclusive. */
const heavy = /spring|python|uvicorn|gunicorn|proxy|sidecar/;

export const byCompany = <Case extends { name: string }>(some: Case[]) =>
  Object.groupBy(some, ({ name }) => (heavy.test(name) ? 'alone' : 'together'));

export const argsOf = (name: string) => cases.find((each) => each.name === name)!.args;

export const exitCodes = { pass: 0, fail: 1, refused: 2, inconclusive: 3 };

interface Outcome {
  verdict: string;
  causes: { id: string; evidence: string; fix: string }[];
  notes: string[];
}

/** How an outcome departs from the known answer, or nothing if it is right. A pass has no cause. */
export function departure(known: (typeof cases)[number], { verdict, causes: [first], notes }: Outcome) {
  if (!known.verdict.split('|').includes(verdict)) return `the verdict is ${verdict}`;
  if (first && !known.cause?.split('|').includes(first.id)) return `the first cause is ${first.id}`;
  const said = first ? `${first.evidence} ${first.fix}` : notes.join(' ');
  return new RegExp(known.says ?? '').test(said) ? undefined : `it says: ${said}`;
}
