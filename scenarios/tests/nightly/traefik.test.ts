import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadAll } from 'js-yaml';
import { expect, test } from 'vitest';
import { judge } from '../../../harness/src/result/judge.ts';
import { Timeline } from '../../../harness/src/timeline/timeline.ts';
import { cases } from '../testing/cases.ts';
import { no502, scratch } from '../testing/cli.ts';

const swap = process.env.NO502_IMAGE_KIND?.startsWith('lab/') ? ['--image', 'traefik:v3=lab/traefik'] : [];
// oxfmt-ignore
const names = ['sound-node', 'sound-nginx', 'sound-gunicorn', 'sound-delay-in-code', 'no-prestop', 'short-prestop', 'exits-on-signal',
  'rejects-while-draining', 'pool-closed-first', 'no-readiness-probe', 'single-replica', 'sidecar-exits-first'];

/** Traefik, with its Ingress leading to the Service of these manifests. */
function traefikFor(manifests) {
  const { metadata, spec } = loadAll(readFileSync(manifests, 'utf8')).find((object) => object?.kind === 'Service');
  const backend = `name: ${metadata.name}, port: { number: ${spec.ports[0].port} }`;
  const [file, text] = [join(scratch(), 'traefik.yaml'), readFileSync('scenarios/tests/testing/traefik.yaml', 'utf8')];
  writeFileSync(file, text.replace('name: web, port: { number: 80 }', backend));
  return file;
}

test.concurrent.for(names)('whatever Traefik shows of %s, no502’s own routes show too', async (name) => {
  const [known, out] = [cases.find((each) => each.name === name), join('.no502/runs', `traefik-${name}`)];
  const flags = ['--with', traefikFor(known.args[0]), '--url', 'http://traefik', '--rate', '120', '--out', out];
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
