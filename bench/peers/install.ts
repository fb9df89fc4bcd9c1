import { homedir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';

const cache = join(homedir(), '.cache', 'no502');

const installers = {
  k6: (prefix: string) => execa`micromamba create -q -y -p ${prefix} -c conda-forge k6`,
  vegeta: (prefix: string) =>
    execa({ env: { GOBIN: join(prefix, 'bin') } })`go install github.com/tsenart/vegeta/v12@v12.12.0`,
};

/** The program on PATH, or else one in the cache, which is installed on first use. */
export async function findOrInstall(name: keyof typeof installers): Promise<string> {
  const cached = join(cache, name, 'bin', name);
  for (const program of [name, cached]) {
    if (!(await execa({ reject: false })`${program} --version`).failed) return program;
  }
  await installers[name](join(cache, name)).catch((cause: unknown) => {
    throw new Error(`${name} is not on PATH, and could not be installed. Put it on PATH.`, { cause });
  });
  return cached;
}
