import type { V1Job, V1Pod } from '@kubernetes/client-node';
import type { ReleaseStep } from '../../manifests/application/release.ts';
import { formatSeconds } from '../../support/duration.ts';
import { poll } from '../../support/poll.ts';
import { ApiError, ignoring, type Api } from '../api/api.ts';
import { create, refusalOf, type ApplyOptions } from './apply.ts';
import { isKnown, place } from './namespaces.ts';

interface StepOptions extends ApplyOptions {
  namespace: string;
}

async function locate(api: Api, { manifest }: ReleaseStep, namespace: string) {
  const [placed] = await place(api, [manifest], namespace);
  if (!placed || !isKnown(placed)) return undefined;
  return { placed, path: `${placed.resource.path(placed.namespace)}/${manifest.object.metadata.name}` };
}

/** Makes one change of a release. Gives false for a kind that the cluster lacks. */
export async function applyStep(api: Api, step: ReleaseStep, options: StepOptions): Promise<boolean> {
  const found = await locate(api, step, options.namespace);
  if (!found) return false;
  const { placed, path } = found;
  if (step.how === 'removed' || step.how === 'hook') await api.delete(path);
  // Helm replaces a hook that is left from the release before.
  if (step.how === 'hook') await poll(async () => !(await api.get(path).catch(ignoring(404))), 60_000, options.signal);
  if (step.how === 'added' || step.how === 'hook') await create(api, placed, options);
  if (step.how !== 'changed') return true;
  await api.patch(`${path}?fieldValidation=Strict`, step.patch, 'merge').catch((error: unknown) => {
    throw error instanceof ApiError && [400, 422].includes(error.status) ? refusalOf(step.manifest, error) : error;
  });
  return true;
}

/** Waits for a hook that is a Job or a Pod, as Helm does. Says what went wrong with it, if anything did. */
export async function awaitHook(
  api: Api,
  step: ReleaseStep,
  timeoutMs: number,
  options: StepOptions,
): Promise<string | undefined> {
  const found = ['Job', 'Pod'].includes(step.manifest.object.kind) && (await locate(api, step, options.namespace));
  if (!found) return undefined;
  let outcome: string | undefined;
  async function hasEnded(): Promise<boolean> {
    const hook = found && (await api.get<V1Job & V1Pod>(found.path).catch(ignoring(404)));
    // With ttlSecondsAfterFinished, a Job may be gone as soon as it is done.
    if (!hook) return true;
    const { conditions = [], phase = '' } = hook.status ?? {};
    outcome = [phase, ...conditions.flatMap(({ type, status }) => (status === 'True' ? type : []))].find((state) =>
      /^(Complete|Succeeded|Failed)$/.test(state),
    );
    return outcome !== undefined;
  }
  if (!(await poll(hasEnded, timeoutMs, options.signal, 100))) return `did not end in ${formatSeconds(timeoutMs)}`;
  return outcome === 'Failed' ? 'failed' : undefined;
}
