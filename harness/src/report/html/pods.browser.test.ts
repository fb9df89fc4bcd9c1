import { expect, test } from 'vitest';
import { recordedEntries } from '../../result/testing/recordings.ts';
import { container, lagging, refused, story } from '../../result/testing/story.ts';
import { useBrowser } from '../testing/browser.ts';
import { callerAndDependency, runOf } from '../testing/runs.ts';
import { toHtml } from './report.ts';

const openPage = useBrowser();
function open(...scenarios) {
  const { result, findings } = runOf(...scenarios);
  return openPage(toHtml(result, findings));
}
const boxOf = (within, selector) => within.locator(selector).first().boundingBox();
const rowsOf = (table) =>
  table.locator('tbody tr').evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)));
const failureTables = (page) => page.locator('.card', { hasText: 'Put down to' }).locator('table');

test('an ignored signal is marked and named, and the kill leaves the deadline in view', async () => {
  const page = await open(recordedEntries('shell-as-pid-1'));
  const lane = page.locator('.lane').first();
  expect(await lane.locator('.phase').allInnerTexts()).toContain('ignores SIGTERM');
  expect(await page.locator('.draining').count()).toBe(0);
  const [signal, ignoring, deadline, kill] = await Promise.all(
    ['.signal', '.ignoring', '.deadline', '.killed'].map((mark) => boxOf(lane, mark)),
  );
  expect(signal.x + signal.width / 2).toBeCloseTo(ignoring.x, 0);
  expect(kill.x).toBeGreaterThanOrEqual(deadline.x + deadline.width);
});

test("each container has a lane, on which a sidecar's early exit shows", async () => {
  const page = await open(recordedEntries('sidecar-exits-first'));
  const [app, proxy] = ['app', 'proxy'].map((name) => page.locator('.container', { hasText: name }).first());
  expect((await boxOf(proxy, '.exit')).x).toBeLessThan((await boxOf(app, '.signal')).x);
  expect(await proxy.locator('.exit').getAttribute('title')).toMatch(/^proxy: exit 0/);
});

test("a talkative sidecar leaves the killed container's log first", async () => {
  const run = story({ specs: [container('app', 5), container('helper')] }).kill();
  for (let at = 0; at < 100; at++) run.add('log', 6000 + at, { pod: 'a', container: 'helper', line: 'chatter' });
  const page = await open(run.log(7000, 'still flushing').log(6050, 'flushing').entries());
  expect(await page.locator('details h3').allInnerTexts()).toEqual([
    'Container app, which exited with 137',
    'Container helper',
  ]);
  expect(await page.locator('details pre').first().innerText()).toMatch(
    /^ +16.05 s +flushing\n +17 s +still flushing$/,
  );
});

test("a pod's 502s and 504s have a row each, and both tables name the same pod", async () => {
  const timedOut = { error: 'timeout', status: 504 };
  const inferred = { route: 'new', pod: undefined, error: 'refused' };
  const page = await open(
    story({ specs: [container('app')] })
      .stop({ closes: 100 })
      .fail([200, 300, 400], refused)
      .fail([2000, 2900], timedOut)
      .fail(250, inferred)
      .entries(),
  );
  expect((await rowsOf(failureTables(page).first())).map((row) => row.slice(0, 4))).toEqual([
    ['web-a', 'gateway', '3 × 502', '10.2 s to 10.4 s'],
    ['web-a', 'gateway', '2 × 504', '12 s to 12.9 s'],
    ['web-a (inferred)', 'new', '1 × refused', '10.25 s'],
  ]);
  expect((await rowsOf(failureTables(page).last()))[1].slice(0, 2)).toEqual(['web-a (inferred)', 'new']);
});

test('a request that found no endpoint is pinned on no pod', async () => {
  const page = await open(recordedEntries('recreate'));
  const rows = (await rowsOf(failureTables(page).first())).filter((row) => row[4] === 'no-capacity');
  expect(new Set(rows.map(([pod]) => pod))).toEqual(new Set(['none was ready']));
  expect(await page.locator('.band').count()).toBeGreaterThan(0);
});

test('the routes, the shading and "observed" are explained', async () => {
  const bulk = { kind: 'served', at: 9000, route: 'bulk', status: 200, count: 1, maxMs: 1 };
  const page = await open([...recordedEntries('no-prestop'), bulk]);
  expect(await page.locator('.legend dt').allInnerTexts()).toEqual(
    expect.arrayContaining(['gateway', 'new', 'kept', 'bulk', 'red shading', 'observed']),
  );
});

test('an application opens with one table, and has one timeline with its lanes by workload', async () => {
  const { front, api } = callerAndDependency();
  const alone = (elsewhere) => ({ kind: 'fault', at: 75_000, name: 'deletion', elsewhere });
  const page = await open([...front, alone(true)], [...api, alone()]);
  expect((await page.locator('h2').allInnerTexts()).slice(0, 2)).toEqual(['Overview', 'Timeline']);
  const rows = await rowsOf(page.locator('.overview'));
  expect(rows[0]).toEqual(['api', '✗ fail', 'routing-lag', expect.stringContaining('preStop')]);
  expect(rows[1][0]).toBe('front');
  expect(await page.locator('.surface').count()).toBe(1);
  const sections = await page.locator('.section').all();
  expect(await Promise.all(sections.map((section) => section.locator('h3').innerText()))).toEqual([
    'api fail',
    expect.stringMatching(/^front /),
  ]);
  for (const section of sections) expect(await section.locator('.lane').count()).toBe(2);
  expect(await page.locator('.fault b').allInnerTexts()).toEqual(['rollout', 'deletion of api']);
});

test("a release shows each pod's version, and what it changed", async () => {
  const entries = lagging()
    .add('released', 10, { object: 'Service web', how: 'changed', fields: ['spec.ports'] })
    .entries();
  const page = await open(
    entries.map((each) => (each.kind === 'pod' ? { ...each, version: each.pod === 'a' ? 'old' : 'new' } : each)),
  );
  expect(await page.locator('.lane .version:visible').allInnerTexts()).toEqual(['old', 'new']);
  expect(await rowsOf(page.locator('.card', { hasText: 'What the release changed' }))).toEqual([
    ['Service web', '10.01 s', 'changed spec.ports'],
  ]);
});
