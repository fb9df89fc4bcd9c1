import { isDeepStrictEqual } from 'node:util';
import { identityOf } from '../manifests/application/release.ts';
import { isWorkload } from '../manifests/kinds.ts';
import { settingsOf } from '../manifests/references.ts';
import { servicesByWorkload } from '../manifests/target/selectors.ts';
import type { Manifest, Target, Workload } from '../manifests/types.ts';
import type { PreparedWorkload } from './prepared.ts';

/** The workload of the old version that this one follows: its namesake, or one that the release removes from behind its Service. */
export function predecessorOf(
  { workload, service }: Target,
  written: Manifest[],
  old: Manifest[],
): Manifest<Workload> | undefined {
  const candidates = old.filter(isWorkload);
  const namesake = (of: Manifest, among: Manifest[]) =>
    among.find(({ object }) => identityOf(object) === identityOf(of.object));
  const services = servicesByWorkload(old);
  return (
    candidates.find((each) => namesake(each, [workload])) ??
    candidates.find(
      (each) => service && !namesake(each, written) && namesake(service.manifest, services.get(each.object) ?? []),
    )
  );
}

export function changesOf(
  after: Manifest<Workload>,
  before: Manifest<Workload> | undefined,
  written: Manifest[],
  old: Manifest[],
): PreparedWorkload['changes'] {
  const gist = ({ object }: Manifest<Workload>) => [identityOf(object), object.spec.template];
  if (!before || !isDeepStrictEqual(gist(before), gist(after))) return 'template';
  const settings = (manifests: Manifest[]) =>
    new Map(
      settingsOf(after.object, manifests).map(({ object: { metadata, ...content } }) => [
        content.kind + metadata.name,
        content,
      ]),
    );
  return isDeepStrictEqual(settings(old), settings(written)) ? undefined : 'settings';
}
