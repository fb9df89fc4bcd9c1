import { cite } from '../manifests/fields.ts';
import type { Manifest, Workload } from '../manifests/types.ts';
import { listed } from './templates.ts';
import type { Finding, LintResult } from './types.ts';

/** A workload as one overlay, chart or set of files has it. */
export interface Linted extends Pick<LintResult, 'findings' | 'waived'> {
  manifest: Manifest<Workload>;
  overlay: string | undefined;
}

const writtenName = ({ object, nameInBase }: Manifest): string => nameInBase ?? object.metadata.name;

/** Each workload once, however many overlays build it, and each of its findings with the overlays that it reaches. */
export function mergeOverlays(all: Linted[]): Omit<LintResult, 'skipped'> {
  const result: ReturnType<typeof mergeOverlays> = { findings: [], waived: [], checked: [] };
  for (const builds of Map.groupBy(all, originOf).values()) {
    const [first] = builds;
    if (!first) continue;
    const agreed = (field: 'name' | 'namespace'): string | undefined => {
      const value = first.manifest.object.metadata[field];
      return builds.every(({ manifest }) => manifest.object.metadata[field] === value) ? value : undefined;
    };
    const names = { workload: agreed('name') ?? writtenName(first.manifest), namespace: agreed('namespace') };
    result.checked.push({ ...listed(first.manifest), name: names.workload, namespace: names.namespace });
    result.findings.push(...once(builds, ({ findings }) => findings).map((each) => ({ ...each, ...names })));
    result.waived.push(...once(builds, ({ waived }) => waived).map((each) => ({ ...each, ...names })));
  }
  return result;
}

/** One line of a chart's template can make several workloads, which their names then tell apart. */
function originOf({ manifest }: Linted): string {
  const { object, nameInBase } = manifest;
  return JSON.stringify([cite(manifest), object.kind, nameInBase ?? [object.metadata.namespace, object.metadata.name]]);
}

function once<T extends Finding>(builds: Linted[], findingsOf: (build: Linted) => T[]): T[] {
  const merged = new Map<string, T>();
  for (const build of builds) {
    // The prefix and the suffix that an overlay puts on names make no other finding of it.
    const affixes = build.manifest.object.metadata.name.split(writtenName(build.manifest)).filter(Boolean);
    for (const finding of findingsOf(build)) {
      const { rule, severity, losesRequests, file, line, message, fix } = finding;
      const words = affixes.reduce((text, affix) => text.replaceAll(affix, ''), `${message} ${fix}`);
      const key = JSON.stringify([rule, severity, losesRequests, file, line, words]);
      const known = merged.get(key) ?? finding;
      const overlays = build.overlay === undefined ? known.overlays : [...new Set([...known.overlays, build.overlay])];
      merged.set(key, { ...known, overlays });
    }
  }
  return [...merged.values()];
}
