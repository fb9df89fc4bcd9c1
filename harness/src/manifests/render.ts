import { devNull } from 'node:os';
import { InputError, SetupError } from '../support/errors.ts';
import { limits, megabyte } from './limits.ts';

/** What helm or kustomize prints for `folder`; undefined when the tool is not installed. */
export async function render(folder: string, program: string, args: string[]): Promise<string | undefined> {
  // execa takes longer to load than a plain file takes to lint.
  const { execa } = await import('execa');
  const result = await execa(program, args, {
    env: { KUBECONFIG: devNull },
    stdin: 'ignore',
    timeout: limits.toolSeconds * 1000,
    maxBuffer: limits.fileMegabytes * megabyte,
    stripFinalNewline: false,
    reject: false,
  });
  if (!result.failed) return result.stdout;
  if (result.code === 'ENOENT') return undefined;
  if (result.isMaxBuffer) throw new InputError(`${folder} renders to more than ${limits.fileMegabytes} MB.`);
  if (result.timedOut) throw new SetupError(`${program} did not render ${folder} within ${limits.toolSeconds} s.`);
  if (result.exitCode === undefined)
    throw new SetupError(`${program} could not run (${result.code ?? result.signal}).`);
  // Neither the command line nor an object that the tool dumps is shown: both can hold secrets.
  const complaint = result.stderr
    .replaceAll(/(map\[|&?\{"|&\{|`|\[?[\w.-]+=(?=\S)).*/g, '…')
    .replace(/^Use --debug.*/m, '');
  throw new InputError(`${folder}: ${program} cannot render it. ${complaint.trim()}`);
}
