import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { SetupError } from '../../support/errors.ts';
import { belongsTo, type ReleaseEvent } from '../application/release.ts';
import { valueAt } from '../fields.ts';
import { toManifest, unwrapLists } from '../read/objects.ts';
import { render } from './render.ts';
import { templateLine } from './template.ts';
import { readText } from '../read/text.ts';
import type { Manifest, Path } from '../types.ts';
import { parseYaml } from '../read/yaml.ts';

export interface ChartOptions {
  values?: string[];
  set?: string[];
  /** The release's namespace. */
  namespace?: string;
  /** What is to happen to the release. Hooks of other events are left out. By default, it is installed. */
  events?: readonly ReleaseEvent[];
}

// With no cluster to ask, helm assumes a version of its own, and charts choose their fields by it.
const kubeVersion = '1.34.0';

/** What `helm install` would create, each object citing its template. */
export async function readChart(chart: string, options: ChartOptions): Promise<Manifest[]> {
  const { values = [], set = [], namespace = 'default', events = ['install'] } = options;
  const about = await describe(chart);
  if (valueAt(about, ['type']) === 'library') return [];
  const output = await render(chart, 'helm', [
    'template',
    releaseName(valueAt(about, ['name'])),
    resolve(chart),
    '--include-crds',
    '--skip-tests',
    ...(events.includes('upgrade') ? ['--is-upgrade'] : []),
    `--kube-version=${kubeVersion}`,
    `--namespace=${namespace}`,
    ...values.map((file) => `--values=${file}`),
    ...set.map((assignment) => `--set=${assignment}`),
  ]);
  if (output === undefined) {
    throw new SetupError(`${chart} is a Helm chart, and helm is not on PATH. See https://helm.sh/docs/intro/install/`);
  }
  const manifests: Manifest[] = [];
  for (const [, name = '', text = ''] of output.matchAll(
    /^# Source: [^/\n]+\/(.+)\n([^]*?)(?=^---\n# Source: |(?![^]))/gm,
  )) {
    manifests.push(...(await fromTemplate(join(chart, name), text)));
  }
  return manifests
    .filter((each) => events.some((event) => belongsTo(event, each)))
    .map((manifest) => ({ ...manifest, chart }));
}

async function describe(chart: string): Promise<unknown> {
  const file = join(chart, 'Chart.yaml');
  return existsSync(file) ? parseYaml(await readText(file), file)[0]?.value : undefined;
}

/** The chart's own name, since the usual helpers then name the objects after the chart alone. */
const releaseName = (name: unknown): string =>
  typeof name === 'string' && /^[a-z]([a-z\d-]{0,51}[a-z\d])?$/.test(name) ? name : 'release';

async function fromTemplate(file: string, rendered: string): Promise<Manifest[]> {
  // A packed chart has no template on disk, so its lines are those of the output.
  const template = existsSync(file) ? (await readText(file)).split(/\r?\n/) : undefined;
  return parseYaml(rendered, `${file} (rendered)`)
    .flatMap(unwrapLists)
    .map(({ value, lineOf }) => {
      const inTemplate = template && ((path: Path) => templateLine(template, value, path));
      return toManifest({ value, lineOf: inTemplate ?? lineOf }, file);
    });
}
