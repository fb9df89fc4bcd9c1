import { setTimeout as sleep } from 'node:timers/promises';
import { applyStep, awaitHook } from '../cluster/deploy/release.ts';
import { fieldNames, stepsBetween, type ReleaseStep } from '../manifests/application/release.ts';
import { cite } from '../manifests/fields.ts';
import { titleOf } from '../manifests/kinds.ts';
import type { EntryKinds, Version } from '../timeline/entries.ts';
import type { ApplicationContext } from './context.ts';
import { Stuck } from './halt.ts';
import { handleOf } from './members.ts';

/** The endpoints follow a change of a Service within this. */
const followMs = 300;

function entryOf(step: ReleaseStep): EntryKinds['released'] {
  const paths = step.how === 'changed' ? step.paths.filter(([first]) => first !== 'metadata') : [];
  return {
    object: titleOf(step.manifest.object),
    how: step.how,
    fields: fieldNames(paths).slice(0, 10),
    place: cite(step.manifest, paths[0]),
  };
}

/** Takes the application to one of its two versions, as Helm would. */
export async function deployVersion(
  { prepared, api, runs, undo, signal }: ApplicationContext,
  version: Version,
): Promise<void> {
  const { release, namespace, runId, scenario } = prepared;
  const current = runs[0].members.version;
  if (!release || !current) return;
  const options = { namespace, runId, undo, signal };
  const advance = (): void => {
    for (const run of runs) {
      const { target, initial = target } = run.prepared;
      run.members.version = version;
      run.workload = handleOf(run.api, version === 'new' ? target : initial, namespace);
    }
  };
  for (const step of stepsBetween(release[current], release[version], version === 'new' ? 'upgrade' : 'rollback')) {
    // A pod that starts during the hooks before the release is still an old one.
    if (step.how !== 'hook') advance();
    if (!(await applyStep(api, step, options))) continue;
    const entry = entryOf(step);
    // Helm writes the chart's version into the labels of every object, which changes nothing for a pod.
    if (step.how !== 'changed' || entry.fields?.length)
      for (const { timeline } of runs) timeline.record('released', entry);
    const problem = step.how === 'hook' && (await awaitHook(api, step, scenario.readyTimeout, options));
    if (problem) throw new Stuck(`The hook ${entry.object} (${entry.place}) ${problem}, and that ends the release.`);
  }
  advance();
  await sleep(followMs, undefined, { signal });
}
