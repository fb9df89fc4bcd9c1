import { expect, test } from 'vitest';
import { compare, sampleOf } from '../../result/regression.ts';
import { overflowOf, useBrowser } from '../testing/browser.ts';
import { failing, inconclusive, markup, passing, runOf } from '../testing/runs.ts';
import { toHtml } from './report.ts';

const openPage = useBrowser();
const open = ({ result, findings, trends }, options) => openPage(toHtml(result, findings, { trends }), options);

/** Whether a canvas has a pixel of this colour of the stylesheet. */
function isPainted(canvas, name) {
  const hex = getComputedStyle(canvas).getPropertyValue(name).slice(1);
  const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
  return new Uint8Array(data).toHex().includes(`${hex}ff`);
}
const routeCanvas = (page, route) =>
  page.locator('.row', { has: page.locator(`b:text-is("${route}")`) }).locator('canvas');

test('opens with the verdict, the cause and the fix, and shows the 502s in their gap', async () => {
  const page = await open(runOf(failing()));
  expect(await page.locator('h1, h2').allInnerTexts()).toEqual([
    'web failed: 90 of 1,350 requests failed, 0 SIGKILLs',
    'Cause routing-lag',
    'Fix',
    'Timeline',
    'Shutdowns',
    'Failed requests',
    'Last log lines of failing pods',
    'This run',
  ]);
  expect(await page.locator('.lane .label').allInnerTexts()).toEqual(['web-0', 'web-1', 'web-2', 'web-3', 'web-4']);
  expect(await page.locator('.lane .burst').allInnerTexts()).toEqual(Array(3).fill('30 × 502'));
  const [gap, burst] = await Promise.all(
    ['.gap', '.burst'].map((mark) => page.locator(`.lane ${mark}`).first().boundingBox()),
  );
  expect(burst.x).toBeGreaterThanOrEqual(gap.x);
  expect(burst.x + burst.width).toBeLessThanOrEqual(gap.x + gap.width);

  await page.mouse.move(burst.x + burst.width / 2, burst.y);
  expect(await page.locator('.readout').innerText()).toMatch(/gateway: [1-9]\d* of \d+ failed/);
});

test('draws failures on their own route, in both themes', async () => {
  const page = await open(runOf(failing()));
  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme });
    await expect.poll(() => routeCanvas(page, 'gateway').evaluate(isPainted, '--fail'), { timeout: 20_000 }).toBe(true);
    expect(await routeCanvas(page, 'kept').evaluate(isPainted, '--served')).toBe(true);
    expect(await routeCanvas(page, 'kept').evaluate(isPainted, '--fail')).toBe(false);
  }
});

test('zooms by a drag, by its controls, and back', async () => {
  const page = await open(runOf(failing()));
  const range = () => page.locator('output').innerText();
  expect(await range()).toBe('1.5 s to 65 s');
  const { x, y, width } = await page.locator('.lane .track').first().boundingBox();
  await page.mouse.move(x + width / 2, y);
  await page.mouse.down();
  await page.mouse.move(x + width + 5, y, { steps: 3 });
  await page.mouse.up();
  expect(await range()).toMatch(/^33\.\d+ s to 65 s$/);
  expect(await page.locator('.lane .label').allInnerTexts()).toEqual(['web-2', 'web-3', 'web-4']);

  await page.getByLabel('Zoom to a fault').selectOption('delete web at 25 s');
  expect(await range()).toBe('24.5 s to 45 s');
  await page.getByLabel('Earlier').press('Enter');
  expect(await range()).toBe('14.25 s to 34.75 s');
  await page.getByLabel('Whole run').click();
  expect(await range()).toBe('0 s to 65 s');
  await page.locator('.surface').dblclick();
  expect(await range()).toBe('1.5 s to 65 s');
});

test('the arrow keys go from fault to fault', async () => {
  const page = await open(runOf(failing()));
  const jumps = page.getByLabel('Zoom to a fault');
  for (const [key, range] of [
    ['ArrowDown', '4.5 s to 25 s'],
    ['ArrowDown', '24.5 s to 45 s'],
    ['ArrowUp', '4.5 s to 25 s'],
  ]) {
    await jumps.press(key);
    expect(await page.locator('output').innerText()).toBe(range);
  }
});

test('the names of faults that are close together, or at the edge, are written whole', async () => {
  const faults = [5400, 64_900].map((at) => ({ kind: 'fault', at, name: 'eviction' }));
  const page = await open(runOf([...failing({ drainsMs: [1000] }), ...faults]));
  const surface = await page.locator('.surface').boundingBox();
  const labels = await page.locator('.fault b').all();
  const [first, second, last] = await Promise.all(labels.map((label) => label.boundingBox()));
  expect(second.y).toBeGreaterThanOrEqual(first.y + first.height);
  expect(last.x + last.width).toBeLessThanOrEqual(surface.x + surface.width);
  for (const label of labels) expect(await label.evaluate((each) => each.scrollWidth <= each.clientWidth)).toBe(true);
});

test('print cuts no log line', async () => {
  const line = { kind: 'log', at: 5500, pod: 'p0', container: 'app', line: 'x'.repeat(400) };
  const page = await open(runOf([...failing(), line]), { viewport: { width: 720, height: 1000 } });
  await page.emulateMedia({ media: 'print' });
  expect(await page.locator('details pre').first().innerText()).toContain(line.line);
  expect(await overflowOf(page)).toEqual([]);
});

test('many pods share lanes until a zoom leaves few', async () => {
  const page = await open(runOf(failing({ drainsMs: Array(40).fill(1000) })));
  expect(await page.locator('.lane .label').allInnerTexts()).toEqual(Array(3).fill('14 pods'));
  await page.getByLabel('Zoom to a fault').selectOption({ index: 21 });
  expect(await page.locator('.lane .label').allInnerTexts()).toContain('web-20');
});

test('markup in names, logs and the command stays text', async () => {
  const page = await open(runOf(failing({ name: markup, text: markup })));
  expect(await page.locator('img').count()).toBe(0);
  expect(await page.title()).toContain(markup);
  for (const part of ['h1', '.finding', '.lane .label', '.fault', 'option + option', 'td', 'details pre', '.command']) {
    expect(await page.locator(part).first().textContent(), part).toContain(markup);
  }
});

test('several scenarios are listed with the worst first, and fit a phone', async () => {
  const run = runOf(passing(), inconclusive(), failing());
  const page = await open(run, { viewport: { width: 390, height: 800 } });
  expect(await page.locator('.badge').allInnerTexts()).toEqual(['✗ fail', '? inconclusive', '✓ pass']);
  expect(await page.locator('.surface').count()).toBe(3);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  expect(await overflowOf(page)).toEqual([]);
});

test.each([
  ['its first entry alone', (_, index) => index === 0, 0],
  ['pods that are only starting', ({ at }) => at === 0, 2],
  ['no pod', ({ kind }) => kind !== 'pod', 0],
  ['no request', ({ kind }) => !['served', 'failed', 'load', 'endpoints'].includes(kind), 5],
  ['no success', ({ kind }) => kind !== 'served', 5],
  ['the kept route alone', ({ kind, route }) => kind !== 'endpoints' && route !== 'gateway', 5],
])('a run with %s opens', async (_, keep, lanes) => {
  const page = await open(runOf(failing().filter(keep)));
  expect(await page.locator('h1').innerText()).toMatch(/^web /);
  expect(await page.locator('.lane').count()).toBe(lanes);
});

test('draws the trend with its limit and its conclusion', async () => {
  const runs = [1, 2, 3].map((day) => runOf(passing({ day, drainsMs: [day === 3 ? 8000 : 1000] })));
  const samples = runs.map(({ findings }) => sampleOf(findings[0]));
  const { trend } = compare(runs[2].result.scenarios[0], samples[2], samples);
  const page = await open({ ...runs[2], trends: [trend] }, { deviceScaleFactor: 2 });
  expect(await page.locator('.conclusion').innerText()).toMatch(/^A regression.*from 1 s to 8 s/);
  expect(await page.locator('figcaption').allInnerTexts()).toEqual(['Shutdown time', 'Headroom']);
  for (const canvas of await page.locator('.trend canvas').all()) {
    expect(await Promise.all(['--line-0', '--fail'].map((name) => canvas.evaluate(isPainted, name)))).toEqual([
      true,
      true,
    ]);
  }
  expect(await page.locator('.pair ~ details tbody tr').count()).toBe(3);
});
