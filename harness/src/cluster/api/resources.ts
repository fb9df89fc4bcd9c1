import { groupOf } from '../../manifests/kinds.ts';
import type { V1APIResourceList } from '@kubernetes/client-node';
import type { KubeObject } from '../../manifests/types.ts';
import { ignoring, type Api } from './api.ts';

export interface Resource {
  group: string;
  name: string;
  namespaced: boolean;
  /** Where its objects are listed and created. */
  path(namespace: string): string;
}

/** Asks the server which kinds it has, once for each API group. */
export function resourceFinder(api: Api): (object: KubeObject) => Promise<Resource | undefined> {
  const lists = new Map<string, Promise<V1APIResourceList | undefined>>();
  return async ({ apiVersion, kind }) => {
    const group = groupOf({ apiVersion });
    const root = `${group ? '/apis' : '/api'}/${apiVersion}`;
    if (!lists.has(root)) lists.set(root, api.get<V1APIResourceList>(root).catch(ignoring(404)));
    const found = (await lists.get(root))?.resources.find((each) => each.kind === kind && !each.name.includes('/'));
    if (!found) return undefined;
    const { name, namespaced } = found;
    return {
      group,
      name,
      namespaced,
      path: (namespace) => `${root}${namespaced ? `/namespaces/${namespace}` : ''}/${name}`,
    };
  };
}
