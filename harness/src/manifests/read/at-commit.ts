import { existsSync, realpathSync, statSync } from 'node:fs';
import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { InputError, messageOf } from '../../support/errors.ts';
import { runProgram, tryProgram } from '../../support/process.ts';
import type { ChartOptions } from '../render/helm.ts';
import type { Manifest } from '../types.ts';
import { readManifests } from './read.ts';

/** The manifests as they were at a commit. A values file that was not in git then is taken as it is now. */
export async function readAtCommit(ref: string, inputs: string[], options: ChartOptions): Promise<Manifest[]> {
  const [first = '-'] = inputs;
  if (!inputs.every(existsSync))
    throw new InputError(`--from git:${ref} needs the manifests as files or folders of a repository.`);
  const root = await tryProgram('git', [
    '-C',
    statSync(first).isDirectory() ? first : dirname(first),
    'rev-parse',
    '--show-toplevel',
  ]);
  if (!root) throw new InputError(`--from git:${ref}: ${first} is not in a git repository.`);
  const commit = await tryProgram('git', ['-C', root, 'rev-parse', '--verify', '--end-of-options', `${ref}^{commit}`]);
  if (!commit) throw new InputError(`--from git:${ref}: there is no such commit. In a shallow clone, fetch it first.`);

  // An index of its own leaves the user's checkout alone. The whole tree is needed, since an overlay's base may lie anywhere.
  await using scratch = await mkdtempDisposable(join(tmpdir(), 'no502-'));
  const tree = join(realpathSync(scratch.path), 'tree');
  const env = { GIT_INDEX_FILE: join(scratch.path, 'index'), GIT_LFS_SKIP_SMUDGE: '1' };
  const git = (...args: string[]) => runProgram('git', ['-C', root, '-c', 'core.splitIndex=false', ...args], { env });
  await git('read-tree', commit);
  await git('checkout-index', '--all', `--prefix=${tree}/`);

  const then = (path: string): string | undefined => {
    const old = existsSync(path) ? join(tree, relative(root, realpathSync(path))) : '';
    return old.startsWith(tree) && existsSync(old) ? old : undefined;
  };
  const asInGit = (text: string): string =>
    text.replaceAll(`${tree}/`, `${ref}:`).replaceAll(`${relative('.', tree)}/`, `${ref}:`);
  const found = inputs.flatMap((input) => then(input) ?? []);
  if (found.length === 0) throw new InputError(`--from git:${ref}: that commit does not have ${inputs.join(', ')}.`);
  try {
    const manifests = await readManifests(found, {
      ...options,
      values: options.values?.map((file) => then(file) ?? file),
    });
    return manifests.map((manifest) => ({ ...manifest, file: asInGit(manifest.file), patchedAt: undefined }));
  } catch (cause) {
    throw cause instanceof InputError ? new InputError(asInGit(messageOf(cause)), { cause }) : cause;
  }
}
