import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { folderWith } from '../../manifests/testing/folder.ts';

const executablePath = ['chromium', 'chromium-browser', 'google-chrome']
  .flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)))
  .find((path) => existsSync(path));

/** Gives a function that opens a page from a file. A test fails if its page logs an error or fetches anything. */
export function useBrowser() {
  let browser;
  beforeAll(async () => void (browser = await chromium.launch({ executablePath })), 60_000);
  afterAll(() => browser?.close());

  return async (markup, options = {}) => {
    const url = pathToFileURL(join(folderWith({ 'page.html': markup }), 'page.html')).href;
    const page = await browser.newPage({ offline: true, viewport: { width: 1200, height: 1000 }, ...options });
    const problems = [];
    page.on('pageerror', (error) => problems.push(error.message));
    page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
    page.on('request', (request) => request.url() !== url && problems.push(request.url()));
    onTestFinished(async () => {
      await page.close();
      expect(problems).toEqual([]);
    });
    await page.goto(url);
    return page;
  };
}

/** The text of each element that reaches past the side of the page, or has to be scrolled sideways. */
export const overflowOf = (page) =>
  page
    .locator('td, dt, dd, pre, h1, p, .scroll')
    .evaluateAll((all) =>
      all
        .filter(
          (each) =>
            each.scrollWidth > each.clientWidth + 1 ||
            each.getBoundingClientRect().right > document.documentElement.clientWidth,
        )
        .map((each) => each.textContent.slice(0, 80)),
    );
