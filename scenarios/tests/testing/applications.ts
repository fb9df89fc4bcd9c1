import { globSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect } from 'vitest';
import { departure, knownAnswerIn } from './cases.ts';
import { no502 } from './cli.ts';

const chart = [
  'scenarios/releases/chart',
  '--lag',
  '3s',
  '--set',
  'column=title',
  '--from-set',
  'column=name',
  '--rate',
  '100',
];

/** Applications and releases with a known answer. `workloads` has `pass` or the first cause of each tested workload. */
export const applications = [
  ...globSync('scenarios/apps/*.yaml').map((file) => ({
    ...knownAnswerIn(file),
    workloads: Object.fromEntries(
      /^# workloads: (.+)$/m
        .exec(readFileSync(file, 'utf8'))[1]
        .split(' ')
        .map((pair) => pair.split('=')),
    ),
  })),
  ...globSync('scenarios/releases/*/new.yaml').map((file) => {
    const known = knownAnswerIn(file);
    return {
      ...known,
      name: basename(dirname(file)),
      args: [...known.args, '--from', join(dirname(file), 'old.yaml')],
    };
  }),
  { name: 'sound-migration', args: [...chart, '--set', 'columns=name+title'], verdict: 'pass' },
  {
    name: 'migration-drops-column',
    args: [...chart, '--set', 'columns=title'],
    verdict: 'fail',
    cause: 'release-gap',
    says: 'hook Job migrate',
  },
];

export const answersOf = (scenarios) =>
  Object.fromEntries(scenarios.map(({ name, causes }) => [name, causes[0]?.id ?? 'pass']));

export async function expectApplicationAnswer(known) {
  const { stderr, json, scenario } = await no502([
    'verify',
    ...known.args,
    '--out',
    join('.no502/runs', `app-${known.name}`),
  ]);
  expect(known.workloads ? answersOf(json.scenarios) : departure(known, scenario), stderr).toEqual(known.workloads);
}
