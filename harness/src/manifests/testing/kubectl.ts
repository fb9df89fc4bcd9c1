import { execFileSync } from 'node:child_process';
import { devNull } from 'node:os';

/** What kubectl makes of a manifest and a patch, with no cluster. */
export const kubectlPatch = (input, patch = {}, type = 'merge') =>
  JSON.parse(
    execFileSync(
      'kubectl',
      ['patch', '--local', '-f-', '-ojson', `--type=${type}`, `--patch=${JSON.stringify(patch)}`],
      {
        input,
        encoding: 'utf8',
        env: { ...process.env, KUBECONFIG: devNull },
      },
    ),
  );
