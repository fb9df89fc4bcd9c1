import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, rename, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { messageOf, SetupError } from '../../support/errors.ts';

const release = 'v0.30.0';
const checksums: Record<string, string> = {
  'darwin-amd64': '4f0b6e3b88bdc66d922c08469f05ef507d4903dd236e6319199bb9c868eed274',
  'darwin-arm64': 'ceaf40df1d1551c481fb50e3deb5c3deecad5fd599df5469626b70ddf52a1518',
  'linux-amd64': '517ab7fc89ddeed5fa65abf71530d90648d9638ef0c4cde22c2c11f8097b8889',
  'linux-arm64': '7ea2de9d2d190022ed4a8a4e3ac0636c8a455e460b9a13ccf19f15d07f4f00eb',
};

/** kind from PATH, or else the pinned release, which is downloaded once. */
export async function kindBinary(): Promise<string> {
  if (process.env.PATH?.split(delimiter).some((folder) => existsSync(join(folder, 'kind')))) return 'kind';
  const path = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'no502', `kind-${release}`);
  const platform = `${process.platform}-${process.arch === 'x64' ? 'amd64' : process.arch}`;
  const url = `https://github.com/kubernetes-sigs/kind/releases/download/${release}/kind-${platform}`;
  if (!existsSync(path)) await download(url, checksums[platform], path);
  return path;
}

export async function download(url: string, sha256: string | undefined, path: string): Promise<void> {
  try {
    if (!sha256) throw new Error('there is no pinned release for this platform');
    const { fetch, EnvHttpProxyAgent } = await import('undici');
    const response = await fetch(url, { signal: AbortSignal.timeout(120_000), dispatcher: new EnvHttpProxyAgent() });
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    const bytes = new Uint8Array(await response.arrayBuffer());
    if (hash('sha256', bytes) !== sha256) throw new Error('its checksum is wrong');
    await mkdir(dirname(path), { recursive: true });
    await writeFile(`${path}.${process.pid}`, bytes, { mode: 0o755 });
    await rename(`${path}.${process.pid}`, path);
  } catch (cause) {
    throw new SetupError(`kind is not on PATH, and ${url} cannot be used: ${messageOf(cause)}. Install kind.`, {
      cause,
    });
  }
}
