import { resolve, sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { identityOf } from '../manifests/application/release.ts';
import { isPatch, knownKind } from '../manifests/kinds.ts';
import { servicesSelectingNothing } from '../manifests/target/selectors.ts';
import type { Manifest } from '../manifests/types.ts';
import { hasPodTemplate } from './templates.ts';

const readKinds =
  /^(Service|Ingress|HTTPRoute|HorizontalPodAutoscaler|ScaledObject|PodDisruptionBudget|PersistentVolumeClaim)$/;

/** Whether any rule looks at the object. Two versions of a ConfigMap change no finding. */
export const isReadByRules = (manifest: Manifest): boolean =>
  readKinds.test(knownKind(manifest.object) ?? '') || hasPodTemplate(manifest.object);

/**
 * Plain files as sets that could each be applied. That is one set, unless files define an object in different ways, as
 * `dev/` and `prod/` do. Each such folder or file then makes a set with those that clash with nothing.
 */
export function variantsOf(manifests: Manifest[]): Manifest[][] {
  const variants = split(manifests, 0);
  if (variants.length === 1) return variants;
  const strays = new Set<Manifest>(servicesSelectingNothing(manifests));
  return variants.map((variant) => {
    // Such a Service is not at fault: its pods are in another set.
    const others = new Set<Manifest>(servicesSelectingNothing(variant).filter((service) => !strays.has(service)));
    return variant.filter((manifest) => !others.has(manifest));
  });
}

/** Parts the manifests by the step of their paths at `depth`, and goes deeper where a part still clashes in itself. */
function split(manifests: Manifest[], depth: number): Manifest[][] {
  const clashing = clashingIn(manifests);
  if (new Set([...clashing].map(({ file }) => file)).size < 2) return [manifests];
  const parts = [...Map.groupBy(manifests, ({ file }) => resolve(file).split(sep)[depth]).values()];
  const { apart = [], shared = [] } = Object.groupBy(parts, (part) =>
    part.some((manifest) => clashing.has(manifest)) ? 'apart' : 'shared',
  );
  return apart.flatMap((part) => split(part, depth + 1)).map((variant) => [...shared.flat(), ...variant]);
}

function clashingIn(manifests: Manifest[]): Set<Manifest> {
  const whole = manifests.filter((manifest) => !isPatch(manifest));
  return new Set(
    Map.groupBy(whole, ({ object }) => identityOf(object))
      .values()
      .filter((same) => same.some(({ object }) => !isDeepStrictEqual(object, same[0]?.object)))
      .flatMap((same) => same),
  );
}
