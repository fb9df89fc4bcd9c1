import type { V1ConfigMap } from '@kubernetes/client-node';
import { ignoring, pathOf, selecting } from '../cluster/api/api.ts';
import { runLabel } from '../cluster/api/owner.ts';
import { removeAll, saveUndo } from '../cluster/deploy/leftovers.ts';
import type { Permission } from '../cluster/deploy/permissions.ts';
import { SetupError } from '../support/errors.ts';
import { poll } from '../support/poll.ts';
import { agentName } from '../traffic/agent-pod.ts';
import { agentPaths } from '../traffic/agents.ts';
import type { ApplicationContext } from './context.ts';

/** The agent of a watch has one of these names, so that k8s/rbac/watch.yaml can allow it to delete nothing else. */
const slots = ['watch-1', 'watch-2', 'watch-3'] as const;

const noteName = (slot: string): string => `no502-undo-${slot}`;

export const watchPermissions: Permission[] = [
  ...['pods', 'services', 'events', 'endpointslices.discovery.k8s.io'].flatMap((resource): Permission[] => [
    `list ${resource}`,
    `watch ${resource}`,
  ]),
  'get services',
  'get pods',
  'create pods',
  'create configmaps',
  'list configmaps',
  `delete pods ${agentName(slots[0], 0)}`,
  `delete configmaps ${agentName(slots[0])}`,
  `get pods/portforward ${agentName(slots[0], 0)}`,
];

/** Takes a name for the agent that no other watch in the namespace has, and arranges for the agent's removal. */
export async function takeWatchSlot({ prepared, api, undo }: ApplicationContext): Promise<string> {
  const { namespace, runId, scenario } = prepared;
  const cleaner = api.until(undefined);
  for (const slot of slots) {
    const remove = agentPaths(namespace, slot, scenario.agents);
    const note = await saveUndo(cleaner, namespace, noteName(slot), runId, { remove });
    const own = await cleaner.list<V1ConfigMap>(pathOf(namespace, 'configmaps') + selecting(`${runLabel}=${runId}`));
    if (own.length === 0) continue;
    undo.defer(async () => {
      await removeAll(cleaner, remove);
      await poll(
        async () => !(await cleaner.get(pathOf(namespace, 'pods', agentName(slot, 0))).catch(ignoring(404))),
        30_000,
        undefined,
        100,
      );
      await removeAll(cleaner, [note]);
    });
    return slot;
  }
  throw new SetupError(
    `${slots.length} watches are already running in namespace ${namespace}. If some were killed, run \`no502 cleanup\` there.`,
  );
}
