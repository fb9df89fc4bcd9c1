import { expect, test } from 'vitest';
import { loggedShutdownMs } from '../timeline/shutdown-log.ts';
import { marksOf } from './log-marks.ts';

test('of a line from a container that ended well, only what is read of it is kept', () => {
  const kept = marksOf('{"token":"hunter22","msg":"shutdown complete","duration_s":1.5}');
  expect([kept.includes('hunter22'), loggedShutdownMs(kept)]).toEqual([false, 1500]);
  expect(marksOf('GET /orders?token=hunter22')).toBeUndefined();
});
