import { expect, test } from 'vitest';
import { loggedShutdownMs, shutdownMention } from './shutdown-log.ts';

test.for([
  ['{"msg":"shutdown complete","duration_s":0.25}', 250],
  ['level=info msg="Shutting down: done" duration_seconds="1.5"', 1500],
  ['DRAINED DURATION_MS=40', 40],
  [String.raw`{"log":"{\"msg\":\"graceful stop\",\"duration_s\":2e-3}"}`, 2],
  ['GET /orders duration_ms=12', undefined],
  ['shutdown started', undefined],
])('%s gives %s ms, and so does the part of it that is kept', ([line, ms]) => {
  expect([loggedShutdownMs(line), loggedShutdownMs(shutdownMention(line) ?? '')]).toEqual([ms, ms]);
});

test('the rest of a line is not kept', () => {
  expect(shutdownMention('SIGTERM password=hunter2 duration_s=1')).toBe('SIGTERM duration_s=1');
});
