import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { asValuesFile, findValues } from '../../manifests/edit/chart-values.ts';
import { indexed, spelled, type Edit } from '../../manifests/edit/edits.ts';
import { editInPlace } from '../../manifests/edit/in-place.ts';
import type { Revision } from '../../manifests/edit/revision.ts';
import { cite } from '../../manifests/fields.ts';
import { readInput } from '../../run/input.ts';
import type { PreparedScenario } from '../../run/prepared.ts';
import { flowValue } from '../../support/flow-yaml.ts';

/** How a proven patch gets into the user's own files. */
export interface SourceChanges {
  /** The chart's values to set, if the input is a chart. */
  values: Record<string, unknown> | null;
  /** What must be edited by hand. While there is any, no file is touched: half of a patch is not proven. */
  byHand: string[];
  /** What --apply changed. */
  diff: string | null;
}

type Input = Pick<PreparedScenario, 'scenario' | 'namespace' | 'written' | 'secrets'>;

export async function changeSources(
  revisions: Revision[],
  { scenario, namespace, written, secrets }: Input,
  apply: boolean,
): Promise<SourceChanges> {
  const { target } = scenario;
  const found = await Promise.all(
    revisions.map(async (revision) => ({
      ...revision,
      ...(revision.manifest.chart ? await findValues(revision, { ...target, namespace }) : { values: [], missing: [] }),
    })),
  );
  const allValues = found.flatMap(({ values }) => values);
  const values = allValues.length > 0 ? asValuesFile(allValues) : null;
  const missing = found.flatMap((revision) =>
    revision.missing.map((edit) => `The template has no value for this. ${instruction(edit, revision)}`),
  );
  if (!apply || missing.length > 0) return { values, byHand: missing, diff: null };

  const changes = await editInPlace({
    revisions: found,
    written,
    valuesFile: target.values.at(-1),
    read: () => readInput(target, namespace),
  });
  if (changes) {
    const diffs = changes.map(({ file, before, after }) =>
      createTwoFilesPatch(file, file, before, after, undefined, undefined, {
        context: 2,
        headerOptions: FILE_HEADERS_ONLY,
      }),
    );
    return { values, byHand: [], diff: secrets.redact(diffs.join('')) };
  }
  const why =
    'Edited in place, the files would not give the objects that were proven. They may have changed during the run, share a field through an anchor or --set, or not be UTF-8.';
  const edits = found.flatMap((revision) =>
    revision.manifest.chart ? [] : revision.edits.map((edit) => instruction(edit, revision)),
  );
  return { values, byHand: [why, ...edits], diff: null };
}

function instruction({ path, value, moveTo }: Edit, { manifest }: Revision): string {
  const place = `In ${cite(manifest, indexed(manifest.object, path))}`;
  if (moveTo) return `${place}, move ${spelled(path)} to ${moveTo}.`;
  return value === undefined
    ? `${place}, remove ${spelled(path)}.`
    : `${place}, set ${spelled(path)}: ${flowValue(value)}`;
}
