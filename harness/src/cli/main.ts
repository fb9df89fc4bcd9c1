import { CommanderError } from 'commander';
import { InputError, messageOf, SetupError } from '../support/errors.ts';
import { asText } from '../support/text.ts';
import { exitCodes } from './exit-codes.ts';
import { program } from './program.ts';

/** What follows -- is another program's. */
const ownArgs = process.argv.slice(0, process.argv.includes('--') ? process.argv.indexOf('--') : undefined);

function explain(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? exitCodes.pass : exitCodes.input;
  const expected = error instanceof InputError || error instanceof SetupError;
  const text = expected ? error.message : ((error as Error).stack ?? messageOf(error));
  process.stderr.write(`no502: ${text.split('\n').map(asText).join('\n')}\n`);
  const exitCode = error instanceof InputError ? exitCodes.input : exitCodes.environment;
  if (ownArgs.includes('--json')) process.stdout.write(`${JSON.stringify({ error: messageOf(error), exitCode })}\n`);
  return exitCode;
}

/** A stream tells of an error only after the write's own callback. */
const flush = (stream: NodeJS.WriteStream): Promise<void> =>
  new Promise((flushed) => stream.write('', () => setImmediate(flushed)));

// A closed pipe or terminal must not cut the clean-up short. A full disk must not pass for success.
let unwritten: Error | undefined;
process.stderr.on('error', () => {});
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE' && !process.stdout.isTTY) unwritten ??= error;
});

let code: number = exitCodes.pass;
await program((given) => (code = given))
  .parseAsync()
  .catch((error: unknown) => (code = explain(error)));
await flush(process.stdout);
if (unwritten) code = explain(new SetupError(`The output cannot be written: ${messageOf(unwritten)}.`));
await Promise.all([process.stdout, process.stderr].map(flush));
process.exit(code);
