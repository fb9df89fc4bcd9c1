import { expect, test } from 'vitest';
import { SetupError } from '../support/errors.ts';
import { inEach, Stuck } from './halt.ts';
import { runContext } from './testing/context.ts';

const throwing = (error) => () => Promise.reject(error);

test.for([
  ['environment', new SetupError('No image.'), () => {}],
  ['unhealthy', new Stuck('Never ready.'), () => {}],
  ['stuck', new Stuck('Never ready.'), ({ timeline }) => timeline.record('fault', {})],
  ['interrupted', new Error('Aborted.'), (run) => (run.lifetime = AbortSignal.abort())],
])('a phase that throws halts its workload as %s, which then skips the next phase', async ([why, error, arrange]) => {
  const run = runContext();
  arrange(run);
  await inEach([run], throwing(error));
  await inEach([run], ({ timeline }) => timeline.record('end', {}));
  expect([run.timeline.all('halt'), run.timeline.all('end')]).toMatchObject([[{ why }], []]);
});

test('a bug in no502 is not put down to the workload', async () => {
  const run = runContext();
  await expect(inEach([run], throwing(new TypeError('Oops.')))).rejects.toThrow(TypeError);
  expect(run.timeline.all('halt')).toEqual([]);
});
