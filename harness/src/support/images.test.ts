import { expect, onTestFinished, test, vi } from 'vitest';
import { stockImage, stockImageSwaps } from './images.ts';

test('the environment swaps a stock image, unless its value is empty', () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('NO502_IMAGE_NODE', '');
  const stock = stockImage('node');
  vi.stubEnv('NO502_IMAGE_NODE', 'mirror/node');
  expect(stock).toMatch(/^node:/);
  expect(stockImageSwaps()[stock]).toBe('mirror/node');
});
