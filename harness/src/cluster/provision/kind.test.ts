import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import { afterEach, expect, test, vi } from 'vitest';
import { folderWith } from '../../manifests/testing/folder.ts';
import { createCluster } from './cluster.ts';
import { importScript } from './images.ts';
import { kubeconfigOf } from './kind.ts';

afterEach(() => void vi.unstubAllEnvs());

/** Puts shell scripts first on PATH, for what the lab's own programs cannot show. They keep their state in $HERE. */
function standIns(scripts) {
  const folder = folderWith(
    Object.fromEntries(Object.entries(scripts).map(([name, text]) => [name, `#!/bin/sh\n${String(text)}`])),
  );
  for (const name of readdirSync(folder)) chmodSync(join(folder, name), 0o755);
  vi.stubEnv('PATH', folder + delimiter + process.env.PATH).stubEnv('HERE', folder);
  return folder;
}

test('nothing runs in a node until its log says that it has booted', async () => {
  const folder = standIns({
    kind: 'until grep -qs exec "$HERE/calls"; do sleep 0.05; done; exit 1',
    docker: `echo "$1" >>"$HERE/calls"
      case $1 in
        ps) printf 'c\\tc-control-plane\\trunning\\t\\n' ;;
        logs) [ "$(grep -c logs "$HERE/calls")" -lt 3 ] || echo '[ OK ] Reached target multi-user.target - Multi-User System.' ;;
      esac`,
  });
  await expect(createCluster('c', 1, [], new AbortController().signal)).rejects.toThrow('kind');
  const calls = readFileSync(join(folder, 'calls'), 'utf8').split('\n');
  expect(calls.filter((call) => call !== 'ps')).toEqual(['logs', 'logs', 'logs', 'exec', '']);
});

test('kind uses Docker, whatever the user’s own provider is', async () => {
  standIns({ kind: 'echo "$KIND_EXPERIMENTAL_PROVIDER"' });
  vi.stubEnv('KIND_EXPERIMENTAL_PROVIDER', 'podman');
  expect(await kubeconfigOf('c')).toBe('docker');
});

test('an import names the platform, and the snapshotter that the node’s pods use', async () => {
  const folder = standIns({
    flock: '',
    ctr: 'echo "$@"',
    containerd: `echo "    snapshotter = 'fuse-overlayfs'"; echo "      snapshotter = ''"`,
  });
  const { stdout } = await execa('sh', ['-c', importScript, 'sh', join(folder, 'receipt'), 'id', 'linux/arm64'], {
    input: '',
  });
  expect(stdout).toContain('--snapshotter=fuse-overlayfs --platform=linux/arm64');
});
