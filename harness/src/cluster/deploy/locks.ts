import { hash } from 'node:crypto';
import type { V1ConfigMap } from '@kubernetes/client-node';
import { SetupError } from '../../support/errors.ts';
import { poll } from '../../support/poll.ts';
import { ignoring, pathOf, type Api } from '../api/api.ts';
import { followNote, saveUndo, removeLeftovers } from './leftovers.ts';
import { isAbandoned, runLabel } from '../api/owner.ts';
import type { Stored } from '../api/stored.ts';

const home = 'kube-system';

/** Waits until no other run on this cluster uses `what`, and gives the path whose deletion ends the turn. */
export async function acquireLock(
  api: Api,
  what: string,
  runId: string,
  remove: string[],
  signal: AbortSignal,
): Promise<string> {
  const name = `no502-turn-${hash('sha1', what).slice(0, 16)}`;
  const path = pathOf(home, 'configmaps', name);
  const taken = async (): Promise<boolean> => {
    await saveUndo(api, home, name, runId, { remove });
    const holder = await api.get<Stored<V1ConfigMap>>(path).catch(ignoring(404));
    if (holder && isAbandoned(holder.metadata)) await followNote(api, holder).then(() => removeLeftovers(api, {}));
    return holder?.metadata.labels?.[runLabel] === runId;
  };
  if (!(await poll(taken, 3_600_000, signal, 250))) throw new SetupError(`Another run has used ${what} for an hour.`);
  return path;
}
