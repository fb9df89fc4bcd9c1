import type { V1ManagedFieldsEntry as Owner } from '@kubernetes/client-node';
import type { KubeObject } from '../../manifests/types.ts';
import { poll } from '../../support/poll.ts';
import { fieldManager, ignoring, type Api } from '../api/api.ts';

const keyOf = ({ manager, operation, subresource }: Owner): string => [manager, operation, subresource].join();

/** The field managers without no502. One of `before` that has not written since gets back the fields that no502 took. */
export function ownersWithoutUs(now: Owner[], before: Owner[]): Owner[] {
  const owners = new Map(before.map((owner) => [keyOf(owner), owner]));
  for (const owner of now) if (owners.get(keyOf(owner))?.time !== owner.time) owners.set(keyOf(owner), owner);
  return [...owners.values()].filter(({ manager }) => manager !== fieldManager);
}

/** A field that no502 wrote stays its own, though it holds the old value again. A server-side apply would conflict with that. */
export async function releaseOwnership(api: Api, path: string, before: Owner[]): Promise<void> {
  async function released(): Promise<boolean> {
    const { managedFields = [], resourceVersion } = (await api.get<KubeObject>(path)).metadata;
    if (managedFields.every(({ manager }) => manager !== fieldManager)) return true;
    const owners = ownersWithoutUs(managedFields, before);
    // An empty list would mean "leave them as they are".
    const metadata = { resourceVersion, managedFields: owners.length > 0 ? owners : [{}] };
    return (await api.patch(path, { metadata }, 'merge').catch(ignoring(409))) !== undefined;
  }
  await poll(released, Infinity);
}
