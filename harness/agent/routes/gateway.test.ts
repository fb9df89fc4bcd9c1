import { expect, test } from 'vitest';
import { fromGateway } from './gateway.ts';

test.for([
  [{ error: 'refused' }, true],
  [{ error: 'cut', unanswered: false }, true],
  [{ error: 'cut', status: 502 }, undefined],
  [{ error: 'refused', status: 502 }, undefined],
  [{ error: 'cut' }, undefined],
  [{ error: 'timeout' }, undefined],
])('%j counts as unsent only if the gateway itself failed', ([reply, unsent]) => {
  expect(fromGateway(reply).unsent).toBe(unsent);
});
