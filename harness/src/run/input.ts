import { isAbsolute, relative } from 'node:path';
import { withStandIns } from '../manifests/application/stand-ins.ts';
import { isWorkload } from '../manifests/kinds.ts';
import { readAtCommit } from '../manifests/read/at-commit.ts';
import { readManifests } from '../manifests/read/read.ts';
import { shortNameOf, workloadNamed } from '../manifests/target/names.ts';
import { servicesByWorkload } from '../manifests/target/selectors.ts';
import { isSameObject } from '../manifests/edit/revision.ts';
import type { Manifest } from '../manifests/types.ts';
import { hasRelease } from '../scenario/parse.ts';
import type { ParsedScenario } from '../scenario/schema.ts';
import { InputError } from '../support/errors.ts';
import type { LeftOut } from './prepared.ts';

type Options = ParsedScenario['target'];

const shortPath = (path: string): string =>
  isAbsolute(path) && !relative('.', path).startsWith('..') ? relative('.', path) || '.' : path;

export async function readInput(options: Options, namespace: string): Promise<Manifest[]> {
  const { manifests, values, set, exclude } = options;
  const events = hasRelease(options) ? (['upgrade'] as const) : undefined;
  return withStandIns(await readManifests(manifests.map(shortPath), { values, set, exclude, namespace, events }));
}

export const readDependencies = async (options: Options, namespace: string): Promise<Manifest[]> =>
  options.with.length > 0 ? withStandIns(await readManifests(options.with.map(shortPath), { namespace })) : [];

/** The version to upgrade from. It has the new one's values, unless it is given some of its own. */
export async function readOldVersion(options: Options, namespace: string): Promise<Manifest[]> {
  const { from, fromValues, fromSet, exclude } = options;
  const values = fromValues.length > 0 ? fromValues : options.values;
  const settings = {
    values,
    set: [...options.set, ...fromSet],
    exclude,
    namespace,
    events: ['install', 'rollback'] as const,
  };
  const ref = from.find((each) => each.startsWith('git:'))?.slice('git:'.length);
  if (ref !== undefined && from.length > 1) throw new InputError('--from takes one commit, or paths.');
  const inputs = (ref === undefined && from.length > 0 ? from : options.manifests).map(shortPath);
  return withStandIns(
    await (ref === undefined ? readManifests(inputs, settings) : readAtCommit(ref, inputs, settings)),
  );
}

/** The old version, as people know it. */
export const oldVersionName = ({ from, fromValues }: Options): string =>
  [...from, ...fromValues].map(shortPath).join(', ') || 'the old values';

/** Takes the named workloads out of any version of the manifests, with the Services that are theirs alone. */
export function leavingOut(
  names: string[],
  manifests: Manifest[],
): { leftOut: LeftOut[]; without: (some: Manifest[]) => Manifest[] } {
  const all = manifests.filter(isWorkload);
  const workloads = names.map((name) => workloadNamed(name, all, '--without'));
  const services = servicesByWorkload(manifests);
  const kept = new Set(all.flatMap((each) => (workloads.includes(each) ? [] : (services.get(each.object) ?? []))));
  const gone = workloads.flatMap((each): Manifest[] => [
    each,
    ...(services.get(each.object) ?? []).filter((service) => !kept.has(service)),
  ]);
  return {
    leftOut: workloads.map((each) => ({
      name: shortNameOf(each, all),
      reason: 'which was not even deployed, as asked',
    })),
    without: (some) => some.filter(({ object }) => !gone.some((each) => isSameObject(each.object, object))),
  };
}
