import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { dump } from 'js-yaml';
import { InputError, messageOf } from '../../support/errors.ts';
import { valueAt } from '../fields.ts';
import { parseYaml } from '../read/yaml.ts';
import type { Manifest } from '../types.ts';
import type { ChartValue } from './chart-values.ts';
import { appendToList, editYaml, type Identity } from './edit-yaml.ts';
import { indexed, patchBetween, spelled, type Edit } from './edits.ts';
import { holds, type Revision } from './revision.ts';

export interface FileChange {
  file: string;
  before: string;
  after: string;
}

export interface InPlace {
  /** With the values that render it, for an object of a chart. */
  revisions: (Revision & { values?: ChartValue[] })[];
  /** Every object, as it was written. */
  written: Manifest[];
  /** The user's last --values file, which outranks a chart's own. */
  valuesFile?: string;
  /** Reads the user's input again. */
  read(this: void): Promise<Manifest[]>;
}

/** Edits the user's files. If they do not then give exactly the revisions, they are put back and nothing is returned. */
export async function editInPlace(request: InPlace): Promise<FileChange[] | undefined> {
  const { revisions, written, read } = request;
  // An anchor, or a patch with several targets, may carry an edit into another object.
  const untouched = written.filter(
    (manifest) => !manifest.chart && revisions.every((each) => each.manifest !== manifest),
  );
  const wanted = [...revisions.map(({ after }) => after), ...untouched.map(({ object }) => object)];
  const mayAddPatch = revisions.some(({ manifest }) => manifest.builtBy);
  for (const addsPatch of mayAddPatch ? [false, true] : [false]) {
    const changes = draft(request, addsPatch);
    using undo = new DisposableStack();
    for (const { file, before, after } of changes) {
      write(file, after);
      undo.defer(() => write(file, before));
    }
    const manifests = await read().catch(() => []);
    if (!wanted.every((object) => holds(manifests, object))) continue;
    undo.move();
    return changes;
  }
  return undefined;
}

function write(file: string, text: string): void {
  try {
    writeFileSync(file, text);
  } catch (cause) {
    throw new InputError(`--apply cannot write ${file} (${messageOf(cause)}).`, { cause });
  }
}

/** `addsPatch` is for a field that kustomize takes from an inline patch, a JSON patch or a remote base. */
function draft({ revisions, valuesFile }: InPlace, addsPatch: boolean): FileChange[] {
  const changes = new Map<string, FileChange>();
  function change(file: string, edit: (text: string) => string): void {
    const bytes = existsSync(file) ? readFileSync(file) : undefined;
    // Text in another encoding would not be written back as it was read.
    if (!bytes?.equals(Buffer.from(bytes.toString()))) return;
    const known = changes.get(file) ?? { file, before: bytes.toString(), after: bytes.toString() };
    changes.set(file, { ...known, after: edit(known.after) });
  }
  const editIn = (file: string, identity: Identity, edit: Edit): void =>
    change(file, (text) => editYaml(text, identity, edit));

  for (const { manifest, after, edits, values = [] } of revisions) {
    const { object, builtBy, chart } = manifest;
    if (chart) {
      for (const { path, value } of values)
        editIn(valuesFile ?? join(chart, 'values.yaml'), undefined, {
          path,
          value: value ?? (valuesFile ? null : undefined),
        });
    } else if (!builtBy) {
      for (const edit of edits) editIn(manifest.file, object, edit);
    } else {
      const origin = builtBy.writerOf([])?.object ?? object;
      const counted = edits.find(
        ({ path }) => spelled(path) === 'spec.replicas' && setsReplicas(builtBy.file, origin.metadata.name),
      );
      if (counted)
        editIn(builtBy.file, undefined, {
          path: ['replicas', { name: origin.metadata.name }, 'count'],
          value: counted.value,
        });
      if (addsPatch) {
        const patch = {
          ...patchBetween(object, after),
          metadata: { name: origin.metadata.name, namespace: origin.metadata.namespace },
        };
        change(builtBy.file, (text) =>
          appendToList(text, 'patches', { patch: dump(JSON.parse(JSON.stringify(patch))) }),
        );
        continue;
      }
      for (const edit of edits.filter((each) => each !== counted)) {
        const writer = builtBy.writerOf(indexed(object, edit.path));
        if (writer) editIn(writer.file, writer.object, edit);
      }
    }
  }
  return [...changes.values()].filter(({ before, after }) => before !== after);
}

/** A kustomization's own `replicas` outranks every patch. */
function setsReplicas(kustomization: string, name: string): boolean {
  const replicas = valueAt(parseYaml(readFileSync(kustomization, 'utf8'), kustomization)[0]?.value, ['replicas']);
  return Array.isArray(replicas) && replicas.some((each) => valueAt(each, ['name']) === name);
}
