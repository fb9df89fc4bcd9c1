import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, matchesGlob, resolve, sep } from 'node:path';
import { InputError, messageOf } from '../../support/errors.ts';

export interface Source {
  /** A `found` file lay in a folder, so it need not be a manifest. */
  type: 'stdin' | 'named' | 'found' | 'chart' | 'kustomize';
  path: string;
}

const kustomizationNames = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

export const kustomizationIn = (folder: string): string | undefined =>
  kustomizationNames.map((name) => join(folder, name)).find((file) => existsSync(file));

/** What the user's arguments stand for, in order, and each once. `exclude` has globs of what to leave out of a folder. */
export function findSources(inputs: string[], exclude: string[] = []): Source[] {
  const seen = new Set<string>();
  // As in .gitignore, a glob matches at any depth, and a folder takes all that is in it along.
  const globs = exclude.map((glob) => glob.replace(/^\.\/|\/(\*\*)?$/g, '')).flatMap((glob) => [glob, `**/${glob}`]);
  const isExcluded = (path: string): boolean =>
    globs.some((glob) => [path, resolve(path)].some((each) => matchesGlob(each, glob)));

  function isNew(path: string): boolean {
    // The pipe behind a shell's <(…) has no real path.
    const real = statSync(path).isFIFO() ? path : realpathSync(path);
    return !seen.has(real) && Boolean(seen.add(real));
  }

  function inFolder(path: string): Source[] {
    if (!isNew(path)) return [];
    if (kustomizationIn(path)) return [{ type: 'kustomize', path }];
    if (existsSync(join(path, 'Chart.yaml'))) return [{ type: 'chart', path }];
    return readdirSync(path)
      .filter((name) => !name.startsWith('.') && name !== 'node_modules' && !isExcluded(join(path, name)))
      .sort()
      .flatMap((name): Source[] => {
        const child = join(path, name);
        const stats = statSync(child, { throwIfNoEntry: false });
        if (stats?.isDirectory()) return inFolder(child);
        if (!/\.(ya?ml|json)$/i.test(name)) return [];
        return !stats || (stats.isFile() && isNew(child)) ? [{ type: 'found', path: child }] : [];
      });
  }

  function named(path: string): Source[] {
    if (path === '-') return [{ type: 'stdin', path }];
    if (!existsSync(path)) throw new InputError(`${path}: no such file or folder.`);
    if (statSync(path).isDirectory()) return inFolder(path);
    if ([...kustomizationNames, 'Chart.yaml'].includes(basename(path))) return inFolder(dirname(path));
    return isNew(path) ? [{ type: path.endsWith('.tgz') ? 'chart' : 'named', path }] : [];
  }

  const sources = [...new Set(inputs)].flatMap((input) => {
    try {
      return named(input);
    } catch (cause) {
      throw cause instanceof InputError
        ? cause
        : new InputError(`${input}: cannot be read (${messageOf(cause)}).`, { cause });
    }
  });
  // A glob such as chart/* names a chart's parts along with the chart.
  const charts = sources.filter(({ type }) => type === 'chart').map(({ path }) => resolve(path) + sep);
  return sources.filter(
    ({ type, path }) => type === 'stdin' || !charts.some((chart) => resolve(path).startsWith(chart)),
  );
}
