import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { judge } from '../../../harness/src/result/judge.ts';
import { Timeline } from '../../../harness/src/timeline/timeline.ts';
import { cases } from '../testing/cases.ts';
import { no502 } from '../testing/cli.ts';

const swap = process.env.NO502_IMAGE_KIND?.startsWith('lab/') ? ['--image', 'traefik:v3=lab/traefik'] : [];
// oxfmt-ignore
const names = ['sound-node', 'sound-nginx', 'sound-gunicorn', 'sound-delay-in-code', 'no-prestop', 'short-prestop', 'exits-on-signal',
  'rejects-while-draining', 'pool-closed-first', 'no-readiness-probe', 'single-replica', 'sidecar-exits-first'];

test.concurrent.for(names)('whatever Traefik shows of %s, no502’s own routes show too', async (name) => {
  const [known, out] = [cases.find((each) => each.name === name), join('.no502/runs', `traefik-${name}`)];
  const flags = [
    '--with',
    'scenarios/tests/testing/traefik.yaml',
    '--url',
    'http://traefik',
    '--rate',
    '120',
    '--out',
    out,
  ];
  const { stderr, scenario } = await no502(['verify', ...known.args, ...swap, ...flags]);
  const entries = readFileSync(join(out, 'timeline.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const withoutTraefik = judge(new Timeline(entries.filter(({ kind, route }) => kind !== 'failed' || route !== 'url')));

  expect(
    entries.some(({ kind, route }) => kind === 'served' && route === 'url'),
    stderr,
  ).toBe(true);
  expect([scenario.verdict, withoutTraefik.verdict], stderr).toEqual([known.verdict, known.verdict]);
});
