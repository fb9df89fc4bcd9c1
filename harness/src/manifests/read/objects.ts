import { InputError } from '../../support/errors.ts';
import { conform, type Mismatch, type Shape } from './conform.ts';
import { cite, dotted, isRecord } from '../fields.ts';
import { builtInKind, groupOf } from '../kinds.ts';
import { headerShape, shapesOf } from './shapes.ts';
import type { KubeObject, Manifest, Path } from '../types.ts';
import { parseYaml, type YamlDocument } from './yaml.ts';

/** An object with no file behind it, such as one read from a cluster. */
export const manifestOf = <T extends KubeObject>(object: T, file: string): Manifest<T> => ({
  object,
  file,
  lineOf: () => 1,
});

/** The objects in one text. With `mayBeOther`, a text in which nothing looks like an object gives none. */
export function parseManifests(text: string, file: string, { mayBeOther = false } = {}): Manifest[] {
  const documents = parseYaml(text, file)
    .flatMap(unwrapLists)
    .filter((document) => !isToolSettings(document));
  return mayBeOther && !documents.some(looksLikeObject) ? [] : documents.map((document) => toManifest(document, file));
}

/** The document itself, or the items of an array, a `List` or a typed list. */
export function unwrapLists(document: YamlDocument): YamlDocument[] {
  const { value, lineOf } = document;
  const within = (items: unknown[], ...prefix: Path): YamlDocument[] =>
    items.flatMap((item, index) =>
      item === null ? [] : unwrapLists({ value: item, lineOf: (path) => lineOf([...prefix, index, ...path]) }),
    );
  if (Array.isArray(value)) return within(value);
  if (!isRecord(value) || typeof value.kind !== 'string' || !value.kind.endsWith('List')) return [document];
  if (value.items === null) return [];
  if (!Array.isArray(value.items)) return [document];
  // The API server leaves the type off the items of a typed list.
  const type = value.kind === 'List' ? {} : { apiVersion: value.apiVersion, kind: value.kind.slice(0, -4) };
  return within(
    value.items.map((item: unknown) => (isRecord(item) ? { ...type, ...item } : item)),
    'items',
  );
}

/** Settings of kustomize, kind, Skaffold or kubectl. They have a kind, and no cluster takes them. */
const isToolSettings = ({ value }: YamlDocument): boolean =>
  isRecord(value) &&
  (/^([\w.]+\.config\.k8s\.io|kind\.x-k8s\.io|k3d\.io|skaffold)\//.test(String(value.apiVersion)) ||
    (value.apiVersion === 'v1' && value.kind === 'Config'));

/** Whether a document was meant for a cluster, even if it is broken. */
const looksLikeObject = ({ value }: YamlDocument): boolean =>
  isRecord(value) && ['apiVersion', 'kind', 'metadata', 'spec'].filter((key) => key in value).length >= 2;

/** Checks the fields that no502 relies on. */
export function toManifest({ value, lineOf }: YamlDocument, file: string): Manifest {
  if (!isRecord(value) || !('kind' in value || 'apiVersion' in value)) {
    throw new InputError(`${file}:${lineOf([])}: this is not a Kubernetes object: it has no apiVersion and no kind.`);
  }
  const object = value as unknown as KubeObject;
  const mismatch =
    conform(object, headerShape) ??
    typeMismatch(object) ??
    nameMismatch(object) ??
    shapesOf(object)
      .map((shape) => conform(object, shape))
      .find(Boolean);
  const manifest = { object, file, lineOf };
  if (mismatch) refuse(manifest, mismatch);
  return manifest;
}

export function checkShape(manifest: Manifest, shape: Shape): void {
  const mismatch = conform(manifest.object, shape);
  if (mismatch) refuse(manifest, mismatch);
}

function refuse(manifest: Manifest, { path, problem }: Mismatch): never {
  throw new InputError(`${cite(manifest, path)}: ${dotted(path)} ${problem}.`);
}

/** A misspelt kind would pass for a custom resource, and its workload would go unchecked. */
function typeMismatch(object: KubeObject): Mismatch | undefined {
  const { apiVersion, kind } = object;
  const inApps = /^(Deployment|(Stateful|Daemon|Replica)Set|ControllerRevision)$/.test(kind);
  if (!/^[A-Z][A-Za-z\d-]*$/.test(kind) || (groupOf(object) === 'apps' && !inApps)) {
    return { path: ['kind'], problem: 'is misspelt. Write it as in Deployment or StatefulSet' };
  }
  if (inApps && builtInKind(object) && apiVersion !== 'apps/v1') {
    return { path: ['apiVersion'], problem: `must be apps/v1 for a ${kind}` };
  }
  return undefined;
}

function nameMismatch({ metadata }: KubeObject): Mismatch | undefined {
  const path = ['metadata', 'name'];
  // A run's namespace is new, so a Job that leaves its name to the server can do with a fixed one.
  if (metadata.generateName) metadata.name ||= `${metadata.generateName}no502`;
  if (!metadata.name) return { path, problem: 'is missing' };
  return /\{\{|\$[{(]/.test(metadata.name)
    ? { path, problem: 'holds a placeholder: render the file first' }
    : undefined;
}
