import { setTimeout as sleep } from 'node:timers/promises';
import type { Workload } from '../../manifests/types.ts';
import { workloadKinds } from '../../workloads/index.ts';
import { ignoring, type Api, type PatchType } from '../api/api.ts';
import { WorkloadHandle } from '../api/workload.ts';
import { saveUndo } from '../deploy/leftovers.ts';
import { editsBetween, storable, type Spec } from './edits.ts';
import { replaceSpec, restore, specDigest, type LiveChanges } from './restore.ts';
import type { Start } from './way-back.ts';

export interface LiveOptions {
  runId: string;
  autoscaled: boolean;
  /** Is told what someone else has done to the workload. It may be told more than once. */
  changedByOthers(this: void, what: string): void;
}

/** A workload that is the user's own. Each write is noted before it is made, and none is made over someone else's. */
export class LiveWorkload extends WorkloadHandle {
  /** A write is never abandoned halfway, or it could land after the undo. */
  readonly #api: Api;
  readonly #options: LiveOptions;
  readonly #original: Workload;
  /** As no502 last saw or left it. */
  #known: Workload;
  /** What the latest write may have made of it. */
  #intended: Spec | undefined;
  #start: Start | undefined;
  #note: { number: number; path?: string } = { number: 0 };
  #queue: Promise<unknown> = Promise.resolve();

  constructor(api: Api, found: Workload, options: LiveOptions) {
    super(api, found, found.metadata.namespace!);
    this.#api = api.until(undefined);
    this.#options = options;
    this.#original = structuredClone(found);
    this.#known = found;
  }

  /** Looks for the changes of others until `signal`. The role allows no watch of workloads. */
  async guard(signal: AbortSignal): Promise<void> {
    while (await this.#inTurn(() => this.#look())) await sleep(250, undefined, { signal });
  }

  protected override write(patch: object, type: PatchType): Promise<void> {
    return this.#inTurn(async () => {
      for (;;) {
        const { generation } = this.#known.metadata;
        const tried = await this.#api.patch<Workload>(`${this.path}?dryRun=All`, patch, type).catch(ignoring(404));
        if (!(await this.#look()) || !tried) throw new Error('Someone else has changed the workload.');
        if (this.#known.metadata.generation !== generation) continue;
        await this.#saveNote(tried.spec);
        const written = await replaceSpec(this.#api, this.path, this.#known, tried.spec);
        if (written) return void ([this.#known, this.#intended] = [written, undefined]);
      }
    });
  }

  putBack(patienceMs: number): Promise<void> {
    return this.#inTurn(async () => {
      if (!this.#start) return;
      await this.#look();
      await restore(this.#api, this.#changes(this.#start), patienceMs);
      if (this.#note.path) await this.#api.delete(this.#note.path);
    });
  }

  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.#queue.then(work);
    this.#queue = done.catch(() => {});
    return done;
  }

  get #ownSpecs(): Spec[] {
    return [this.#known.spec, ...(this.#intended ? [this.#intended] : [])];
  }

  /** Whether the workload is still as no502 left it. */
  async #look(): Promise<boolean> {
    const { autoscaled, changedByOthers } = this.#options;
    const now = await this.#api.get<Workload>(this.path).catch(ignoring(404));
    if (!now || now.metadata.uid !== this.#original.metadata.uid || now.metadata.deletionTimestamp)
      return (changedByOthers('deleted'), false);
    const differs = (ignoresReplicas: boolean): boolean =>
      this.#ownSpecs.every((spec) => specDigest(spec, ignoresReplicas) !== specDigest(now.spec, ignoresReplicas));
    if (differs(autoscaled)) return (changedByOthers(differs(true) ? 'changed' : 'scaled'), false);
    // The autoscaler has chosen anew, so that is the number to go back to.
    if (differs(false)) this.#original.spec.replicas = now.spec.replicas;
    this.#known = now;
    return true;
  }

  #changes(start: Start): LiveChanges {
    const { autoscaled } = this.#options;
    const { metadata, spec } = this.#original;
    return {
      ...start,
      namespace: this.namespace,
      kind: this.kind,
      name: this.name,
      uid: metadata.uid!,
      autoscaled,
      edits: editsBetween(spec, this.#ownSpecs),
      specs: [spec, ...this.#ownSpecs].map((each) => specDigest(each, autoscaled)),
      owners: metadata.managedFields ?? [],
    };
  }

  /** The new note is there before the old one goes. */
  async #saveNote(intended: Spec): Promise<void> {
    const { runId } = this.#options;
    this.#start ??= await this.#readStart();
    this.#intended = intended;
    const changes = this.#changes(this.#start);
    const [old, number] = [this.#note.path, this.#note.number + 1];
    const undo = { restore: { ...changes, edits: changes.edits.map(storable) } };
    const path = await saveUndo(this.#api, this.namespace, `no502-undo-${runId}-${number}`, runId, undo);
    this.#note = { number, path };
    if (old) await this.#api.delete(old);
  }

  async #readStart(): Promise<Start> {
    const pods = await this.pods();
    const current = pods.find(({ metadata }) => !metadata.deletionTimestamp);
    return {
      pods: pods.map(({ metadata }) => metadata.uid),
      revision: current && workloadKinds[this.kind].revisionOf(this.name, current),
    };
  }
}
