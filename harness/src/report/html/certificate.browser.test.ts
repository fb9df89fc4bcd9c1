import { expect, test } from 'vitest';
import { lagging } from '../../result/testing/story.ts';
import { overflowOf, useBrowser } from '../testing/browser.ts';
import { certificate } from '../testing/certificate.ts';
import { passing, runOf } from '../testing/runs.ts';
import { certificateHtml } from './certificate.ts';
import { toHtml } from './report.ts';

const open = useBrowser();

const long = {
  ...certificate,
  images: [{ name: `registry.example.com/${'a'.repeat(43)}:2.2.0`, digest: `sha256:${'f'.repeat(64)}` }],
  rules: Array.from({ length: 20 }, (_, index) => ({
    ...certificate.rules[index % 4],
    evidence: 'It was seen. '.repeat(20),
  })),
};

test('a long image name fits a phone, where no answer lies off the screen', async () => {
  const page = await open(certificateHtml(long), { viewport: { width: 360, height: 700 } });
  expect(await overflowOf(page)).toEqual([]);
});

test('in print, a table that is longer than a page starts under the verdict', async () => {
  const page = await open(certificateHtml(long));
  await page.emulateMedia({ media: 'print' });
  // Columns break as pages do, and unlike pages they can be measured.
  await page.addStyleTag({ content: 'main { columns: 700px auto; column-fill: auto; width: 700px; height: 950px }' });
  const [banner, first, last] = await Promise.all(
    [page.locator('.banner'), page.locator('tbody tr').first(), page.locator('tbody tr').last()].map((each) =>
      each.boundingBox(),
    ),
  );
  expect([first.x < banner.x + 700, last.x < banner.x + 700]).toEqual([true, false]);
});

test("a certification's report has the certificate's verdict and a link to it, and shows a control as one", async () => {
  const { result, findings } = runOf(passing(), lagging({ expect: 'routing-lag' }).entries());
  const page = await open(toHtml(result, findings, { certificate: { ...certificate, href: 'certificate.html' } }));
  expect(await page.locator('.banner.fail h1').innerText()).toBe('web: not certified');
  expect(await page.getByRole('link', { name: 'the certificate' }).getAttribute('href')).toBe('certificate.html');
  expect(await page.locator('.card').first().innerText()).toContain('R-1 failed.');
  const headings = await page.locator('article').last().locator('h2').allInnerTexts();
  expect(headings[0]).toBe('Control');
  expect(headings).not.toContain('Fix');
});
