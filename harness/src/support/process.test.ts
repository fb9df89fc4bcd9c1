import { expect, test } from 'vitest';
import { runProgram, tryProgram } from './process.ts';

test('a failure says what ran, how it ended and what it printed', async () => {
  await expect(runProgram('sh', ['-c', 'echo $((6 * 7)) >&2; exit 3'])).rejects.toMatchObject({
    name: 'SetupError',
    message: expect.stringMatching(/exit code 3: sh -c[^]*42/),
  });
  await expect(runProgram('no502-absent', [])).rejects.toThrow('no502-absent is not on PATH');
});

test('a question is answered by a failure, and not by an interrupt', async () => {
  expect(await tryProgram('false', [])).toBeUndefined();
  await expect(tryProgram('sleep', ['60'], { cancelSignal: AbortSignal.abort(new Error('stopped')) })).rejects.toThrow(
    'stopped',
  );
});
