import { hash } from 'node:crypto';
import { globSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { stockImage } from '../support/images.ts';
import { packagePath } from '../support/package.ts';
import { runProgram, tryProgram } from '../support/process.ts';

const versions = ['2.1.0', '2.2.0'];
const label = 'no502.dev/source';

/** The sample is built under a name of its own, so that it never replaces or stands in for a user's order-service. */
export function sampleSwaps(workloadFile: string): Record<string, string> {
  const folder = statSync(dirname(workloadFile), { throwIfNoEntry: false }) && realpathSync(dirname(workloadFile));
  if (folder !== realpathSync(packagePath('k8s/order-service'))) return {};
  return Object.fromEntries(versions.map((version) => [`order-service:${version}`, `no502/order-service:${version}`]));
}

/** Builds those of `images` that are the sample's, unless Docker has them from the same source. */
export async function buildSampleImages(images: string[], signal: AbortSignal): Promise<void> {
  for (const version of versions) {
    const name = `no502/order-service:${version}`;
    if (!images.includes(name)) continue;
    const context = packagePath('dist/sample');
    const files = globSync(['Dockerfile', '**/*.mjs'], { cwd: context }).toSorted();
    const source = hash(
      'sha1',
      [stockImage('node'), ...files.map((file) => readFileSync(join(context, file), 'utf8'))].join(),
    );
    if (
      (await tryProgram('docker', ['image', 'inspect', `--format={{index .Config.Labels "${label}"}}`, name])) ===
      source
    )
      continue;
    const flags = [
      `--build-arg=NODE_IMAGE=${stockImage('node')}`,
      `--build-arg=VERSION=${version}`,
      `--label=${label}=${source}`,
    ];
    await runProgram('docker', ['build', '--quiet', '--force-rm', '--tag', name, ...flags, context], {
      cancelSignal: signal,
    });
  }
}
