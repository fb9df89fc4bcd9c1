import { CommanderError } from 'commander';
import { InputError, messageOf, SetupError } from '../support/errors.ts';
import { asText } from '../support/text.ts';
import { exitCodes } from './exit-codes.ts';
import { program } from './program.ts';

function explain(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? exitCodes.pass : exitCodes.input;
  const expected = error instanceof InputError || error instanceof SetupError;
  const text = expected ? error.message : ((error as Error).stack ?? messageOf(error));
  process.stderr.write(`no502: ${text.split('\n').map(asText).join('\n')}\n`);
  const exitCode = error instanceof InputError ? exitCodes.input : exitCodes.environment;
  if (process.argv.includes('--json'))
    process.stdout.write(`${JSON.stringify({ error: messageOf(error), exitCode })}\n`);
  return exitCode;
}

const streams = [process.stdout, process.stderr];
// A closed pipe or terminal must not cut the clean-up short.
for (const stream of streams) stream.on('error', () => {});

let code: number = exitCodes.pass;
await program((given) => (code = given))
  .parseAsync()
  .catch((error: unknown) => (code = explain(error)));
await Promise.all(streams.map((stream) => new Promise((flushed) => stream.write('', flushed))));
process.exit(code);
