import { saveUndo, removeAll } from '../cluster/deploy/leftovers.ts';
import { LiveWorkload } from '../cluster/live/workload.ts';
import type { Workload } from '../manifests/types.ts';
import { agentPaths } from '../traffic/agents.ts';
import type { RunContext } from './context.ts';

/** Gives the handle through which a live workload is changed, and arranges for the way back, after a kill too. */
export async function guardLive(run: RunContext): Promise<LiveWorkload> {
  const { prepared, api, timeline, undo, lifetime, report } = run;
  const { runId, namespace, scenario, target } = prepared;
  function changedByOthers(what: string): void {
    if (timeline.all('halt').some(({ why }) => why === 'changed')) return;
    const reason = `Someone else ${what} ${scenario.target.live} during the run, so no502 stopped and left their change as it is.`;
    timeline.record('halt', { why: 'changed', reason });
  }
  const autoscaled = target.autoscalers.length > 0;
  const workload = new LiveWorkload(api, await api.get<Workload>(run.workload.path), {
    runId,
    autoscaled,
    changedByOthers,
  });
  undo.defer(() => {
    report('putting the workload back');
    return workload.putBack(scenario.readyTimeout);
  });
  // Once the API server is lost, the watches halt the run.
  workload.guard(lifetime).catch(() => {});

  const cleaner = api.until(undefined);
  const remove = agentPaths(namespace, runId, scenario.agents);
  const note = await saveUndo(cleaner, namespace, `no502-undo-${runId}`, runId, { remove });
  undo.defer(() => removeAll(cleaner, remove).then(() => removeAll(cleaner, [note])));
  return workload;
}
