import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';

const folder = join(import.meta.dirname, '../../cases');

/** Each workload with a known answer, as its first lines give it. */
export const cases = readdirSync(folder)
  .filter((file) => file.endsWith('.yaml'))
  .map((file) => {
    const text = readFileSync(join(folder, file), 'utf8');
    const field = (name: string) => new RegExp(`^# ${name}: (.+)$`, 'm').exec(text)?.[1];
    const name = basename(file, '.yaml');
    const args = [join(folder, file), ...field('flags')!.split(' ')];
    return { name, args, verdict: field('verdict')!, cause: field('cause'), nightly: field('project') === 'nightly' };
  });

export const argsOf = (name: string) => cases.find((each) => each.name === name)!.args;

export const exitCodes = { pass: 0, fail: 1, inconclusive: 3 };
