import type { V1ManagedFieldsEntry } from '@kubernetes/client-node';
import type { Workload } from '../../manifests/types.ts';
import { messageOf, SetupError } from '../../support/errors.ts';
import { workloadKinds } from '../../workloads/index.ts';
import type { RunningWorkload } from '../../workloads/kind.ts';
import { ApiError, ignoring, type Api } from '../api/api.ts';
import { WorkloadHandle, workloadPath } from '../api/workload.ts';
import { digest, fieldAt, restartStamp, stillOurs, withoutEdits, type FieldEdit, type Spec } from './edits.ts';
import { releaseOwnership } from './ownership.ts';
import { awaitWayBack, type Start } from './way-back.ts';

/** What no502 did to a live workload, and all that is needed to take it back. */
export interface LiveChanges extends Start {
  namespace: string;
  kind: Workload['kind'];
  name: string;
  uid: string;
  autoscaled: boolean;
  edits: FieldEdit[];
  /** Digests of the whole spec, as no502 may have left it. Any other is someone else's. */
  specs: string[];
  owners: V1ManagedFieldsEntry[];
}

/** What an autoscaler does is no change of anyone's. */
export const specDigest = (spec: Spec, autoscaled: boolean): string =>
  digest(autoscaled ? { ...spec, replicas: undefined } : spec);

/** Replaces the spec, unless it has changed since `read` was read. Then it gives undefined. */
export async function replaceSpec(api: Api, path: string, read: Workload, spec: Spec): Promise<Workload | undefined> {
  const { generation } = read.metadata;
  const patch = [
    { op: 'test', path: '/metadata/generation', value: generation },
    { op: 'replace', path: '/spec', value: spec },
  ];
  try {
    return await api.patch<Workload>(path, patch, 'json');
  } catch (error) {
    const isRefusal = error instanceof ApiError && error.status === 422;
    if (isRefusal && (await api.get<Workload>(path)).metadata.generation !== generation) return undefined;
    throw error;
  }
}

/** Takes back the fields that still hold no502's values, and waits until the pods have followed. */
export async function restore(api: Api, changes: LiveChanges, patienceMs: number): Promise<void> {
  const { namespace, kind, name } = changes;
  try {
    while (!(await tryToRestore(api, changes, patienceMs)));
  } catch (cause) {
    throw new SetupError(`${kind} ${name} in namespace ${namespace} WAS NOT PUT BACK: ${messageOf(cause)}`, { cause });
  }
}

async function tryToRestore(api: Api, changes: LiveChanges, patienceMs: number): Promise<boolean> {
  const { namespace, kind, name, uid, autoscaled, specs, owners } = changes;
  const path = workloadPath(namespace, kind, name);
  const workload = await api.get<RunningWorkload>(path).catch(ignoring(404));
  if (workload?.metadata.uid !== uid || workload.metadata.deletionTimestamp) return true;

  const isOurs = specs.includes(specDigest(workload.spec, autoscaled));
  const edits = stillOurs(workload.spec, changes.edits);
  // To take the stamp alone away would only restart what someone else has deployed.
  const mustWrite = edits.some(({ path }) => isOurs || path.at(-1) !== restartStamp);
  if (mustWrite) {
    const whole = await Promise.all(edits.map((edit) => withOldValue(api, edit, changes)));
    if (!(await replaceSpec(api, path, workload, withoutEdits(workload.spec, whole)))) return false;
  }
  await releaseOwnership(api, path, isOurs ? owners : []);
  if (isOurs || mustWrite || workloadKinds[kind].waitsOnUnreadyPod)
    await awaitWayBack(api, new WorkloadHandle(api, workload, namespace), changes, patienceMs);
  return true;
}

/** A value that was not stored is read from the revision that Kubernetes keeps for a rollback. */
async function withOldValue(api: Api, edit: FieldEdit, { namespace, revision }: LiveChanges): Promise<FieldEdit> {
  if (!edit.withheld) return edit;
  const path = `/apis/apps/v1/namespaces/${namespace}/${revision}`;
  const kept = revision && (await api.get<{ data?: object }>(path).catch(ignoring(404)));
  const before = kept && fieldAt(kept.data ?? kept, ['spec', ...edit.path]);
  if (digest(before) === edit.withheld) return { ...edit, before };
  throw new SetupError(`the old value of ${edit.path.join('.')} is no longer on the cluster. Deploy it again.`);
}
