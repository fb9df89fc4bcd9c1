import { temporaryName, warmCluster } from '../cluster/provision/cluster.ts';
import { deleteKindCluster } from '../cluster/provision/kind.ts';
import { warmUpCluster } from '../run/warm.ts';

/** A vitest `globalSetup`: gives every test one cluster, the warm one if there is one, and removes what it made. */
export default async function setup(): Promise<(() => Promise<void>) | undefined> {
  const { signal } = new AbortController();
  if (await warmCluster(signal)) return undefined;
  // Workers inherit the name, and take that cluster for the warm one.
  const name = (process.env.NO502_CLUSTER = temporaryName());
  await warmUpCluster(1, signal);
  return async () => void (await deleteKindCluster(name));
}
