import { devNull } from 'node:os';
import { InputError, SetupError } from '../../support/errors.ts';
import { limits, megabyte } from '../read/limits.ts';

/** Where the tools' errors begin to dump an object, a value or a generator's literals. */
const quotedData = /(map\[|&\{|\{"|`|(?<=literal sources? |--set data: |has invalid utf8 bytes)).*/s;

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
  // The command line is not shown either: --set can hold a secret.
  const complaint = result.stderr.replaceAll(/^(# Warning|Use --debug).*\n?/gm, '').replace(quotedData, '…');
  throw new InputError(`${folder}: ${program} cannot render it. ${complaint.trim()}`);
}
