import type { Options } from 'execa';
import { SetupError } from './errors.ts';

type RunOptions = Pick<Options, 'input' | 'env' | 'cwd' | 'timeout' | 'cancelSignal'>;

/** Runs a program and gives its stdout. A failure says what ran, how it ended and what it printed. */
export async function runProgram(program: string, args: string[], options: RunOptions = {}): Promise<string> {
  // `lint` of plain files runs no program, and is over sooner than this loads.
  const { execa, ExecaError } = await import('execa');
  try {
    // Its own process group, so that Ctrl-C reaches no502 alone and cannot cut a clean-up short.
    return (await execa(program, args, { ...options, detached: true, killDescendants: true })).stdout;
  } catch (error) {
    options.cancelSignal?.throwIfAborted();
    if (!(error instanceof ExecaError)) throw error;
    if (error.code === 'ENOENT')
      throw new SetupError(`${program} is not on PATH. \`no502 doctor\` says how to get it.`);
    throw new SetupError(error.message, { cause: error });
  }
}

/** Like runProgram, for a question that a failure answers. */
export const tryProgram = (program: string, args: string[], options?: RunOptions): Promise<string | undefined> =>
  runProgram(program, args, options).catch(() => options?.cancelSignal?.throwIfAborted() ?? undefined);
