import { InputError } from '../../support/errors.ts';
import { isRecord } from '../fields.ts';

type Fields = Record<string, unknown>;

/** The lists of a workload that merge, and the key of their items. Every other list is replaced whole. */
const mergeKeys = new Map(
  Object.entries({
    containers: 'name',
    initContainers: 'name',
    ephemeralContainers: 'name',
    env: 'name',
    volumes: 'name',
    imagePullSecrets: 'name',
    resourceClaims: 'name',
    schedulingGates: 'name',
    ports: 'containerPort',
    volumeMounts: 'mountPath',
    volumeDevices: 'devicePath',
    hostAliases: 'ip',
    topologySpreadConstraints: 'topologyKey',
    ownerReferences: 'uid',
  }),
);

/** The object as `kubectl patch` would leave it, given a strategic merge patch. Neither argument is changed. */
export const applyPatch = <T extends object>(object: T, patch: object): T =>
  structuredClone(mergeFields(object, patch as Fields)) as T;

function mergeFields(original: unknown, patch: Fields): Fields {
  if (patch.$patch === 'delete') return {};
  const fields = new Map(isRecord(original) && patch.$patch !== 'replace' ? Object.entries(original) : []);
  const retained = patch.$retainKeys;
  if (Array.isArray(retained)) for (const key of fields.keys()) if (!retained.includes(key)) fields.delete(key);
  for (const [key, value] of Object.entries(patch)) {
    if (key.startsWith('$') || value === undefined) continue;
    const mergeKey = mergeKeys.get(key);
    if (value === null) fields.delete(key);
    else if (isRecord(value)) fields.set(key, mergeFields(fields.get(key), value));
    else if (Array.isArray(value) && mergeKey)
      fields.set(key, mergeItems(fields.get(key), value as Fields[], mergeKey));
    else fields.set(key, value);
  }
  for (const [key, mergeKey] of mergeKeys) {
    const order = patch[`$setElementOrder/${key}`];
    const items = fields.get(key);
    if (!Array.isArray(order) || !Array.isArray(items)) continue;
    const before = isRecord(original) ? original[key] : undefined;
    fields.set(key, arrange(items as Fields[], order as Fields[], itemsOf(before), mergeKey));
  }
  return Object.fromEntries(fields);
}

const itemsOf = (list: unknown): Fields[] => (Array.isArray(list) ? (list as Fields[]) : []);

function mergeItems(original: unknown, patch: Fields[], key: string): Fields[] {
  const changes = patch.filter((item) => item.$patch === undefined);
  if (patch.some((item) => item.$patch === 'replace')) return changes;
  if (patch.some((item) => item[key] === undefined))
    throw new InputError(`An item of a list in the patch has no ${key}.`);
  const deleted = patch.filter((item) => item.$patch === 'delete').map((item) => item[key]);
  const kept = itemsOf(original).filter((item) => !deleted.includes(item[key]));
  const items = [...kept];
  for (const change of changes) {
    const index = items.findIndex((item) => item[key] === change[key]);
    items[index < 0 ? items.length : index] = mergeFields(items[index], change);
  }
  return arrange(items, changes, kept, key);
}

/** Patched items take the patch's order. Another item goes before one of them only if it was before it already. */
function arrange(items: Fields[], order: Fields[], original: Fields[], key: string): Fields[] {
  const indexIn = (list: Fields[], item: Fields): number => list.findIndex((other) => other[key] === item[key]);
  const others = items.filter((item) => indexIn(order, item) < 0);
  const patched = items
    .filter((item) => indexIn(order, item) >= 0)
    .sort((a, b) => indexIn(order, a) - indexIn(order, b));
  const arranged: Fields[] = [];
  for (const item of patched) {
    while (others[0] && indexIn(original, others[0]) < indexIn(original, item)) arranged.push(...others.splice(0, 1));
    arranged.push(item);
  }
  return [...arranged, ...others];
}
