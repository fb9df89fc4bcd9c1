import type { Part, Unreadable } from '../manifests/read/apart.ts';
import { withoutRepeats } from '../manifests/read/repeats.ts';
import type { Manifest } from '../manifests/types.ts';
import type { Policy } from '../policy/standard.ts';
import { InputError } from '../support/errors.ts';
import { lintSubject } from './index.ts';
import { mergeOverlays, type Linted } from './merge.ts';
import { subjectsOf } from './subjects.ts';
import { workloadsIn } from './templates.ts';
import type { LintResult } from './types.ts';
import { isReadByRules, variantsOf } from './variants.ts';

export interface RepositoryResult extends LintResult {
  unreadable: Unreadable[];
}

/** Lints each overlay and each chart by itself, and the plain files together. */
export function lintRepository(
  read: { parts: Part[]; unreadable: Unreadable[] },
  lagMs: number | undefined,
  policy: Policy,
): RepositoryResult {
  const [unreadable, skipped] = [[...read.unreadable], new Map<string, LintResult['skipped'][number]>()];
  const plain: Manifest[][] = [];
  const built: { manifests: Manifest[]; overlay?: string }[] = [];
  for (const { source, manifests: all } of read.parts) {
    try {
      const manifests = withoutRepeats(all.filter(isReadByRules));
      for (const each of workloadsIn(all).skipped) skipped.set(JSON.stringify(each), each);
      if (source.type === 'kustomize') built.push({ manifests, overlay: source.path });
      else if (source.type === 'chart') built.push({ manifests });
      else plain.push(manifests);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      unreadable.push({ file: source.path, message: error.message });
    }
  }

  const sets: typeof built = [
    ...variantsOf(plain.flat()).map((variant) => ({ manifests: withoutRepeats(variant) })),
    ...built,
  ];
  const linted = sets.flatMap(({ manifests, overlay }) =>
    subjectsOf(workloadsIn(manifests).workloads, manifests, lagMs, policy).map((subject): Linted => ({
      ...lintSubject(subject),
      manifest: subject.manifest,
      overlay,
    })),
  );
  return {
    ...mergeOverlays(linted),
    skipped: [...skipped.values()],
    // A broken base breaks each of its overlays in the same words.
    unreadable: [...new Map(unreadable.map((each) => [each.message, each])).values()],
  };
}
