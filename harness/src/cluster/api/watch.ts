import { setTimeout as sleep } from 'node:timers/promises';
import type { KubernetesObject } from '@kubernetes/client-node';
import { messageOf } from '../../support/errors.ts';
import { kubernetes, type Api, type List } from './api.ts';
import type { Stored } from './stored.ts';

export interface Watcher<T> {
  changed(object: T, gone: boolean): void;
  /** Changes were lost, and the watch carries on from a new list. */
  missed(): void;
  failed(reason: string): void;
}

const patienceMs = 60_000;

/** Lists, and then follows every change until `signal`, picking up after a dropped connection where it left off. */
export async function watch<T extends Stored<KubernetesObject>>(
  api: Api,
  path: string,
  query: Record<string, string>,
  watcher: Watcher<T>,
  signal: AbortSignal,
): Promise<void> {
  const { Watch } = await kubernetes();
  const known = new Map<string, T>();
  let resourceVersion: string | undefined;
  let heardAt = performance.now();

  function changed(object: T, gone: boolean): void {
    if (gone) known.delete(object.metadata.uid);
    else known.set(object.metadata.uid, object);
    watcher.changed(object, gone);
  }

  async function list(): Promise<void> {
    const { items, metadata } = await api.get<List<T>>(`${path}?${new URLSearchParams(query).toString()}`);
    const present = new Set(items.map((object) => object.metadata.uid));
    for (const [uid, object] of known) if (!present.has(uid)) changed(object, true);
    const isNews = ({ metadata }: T): boolean =>
      known.get(metadata.uid)?.metadata.resourceVersion !== metadata.resourceVersion;
    for (const object of items.filter(isNews)) changed(object, false);
    resourceVersion = metadata.resourceVersion;
  }

  function receive(type: string, object: T & { code?: number }): void {
    if (signal.aborted) return;
    heardAt = performance.now();
    if (type === 'ERROR') return void (object.code === 410 && (resourceVersion = undefined));
    resourceVersion = object.metadata.resourceVersion;
    if (type !== 'BOOKMARK') changed(object, type === 'DELETED');
  }

  async function followOnce(): Promise<unknown> {
    const ended = Promise.withResolvers<unknown>();
    // The client gives up after 30 s of silence. The server ends it first, with a bookmark that keeps the place fresh.
    const options = { ...query, resourceVersion, allowWatchBookmarks: true, timeoutSeconds: 25 };
    const controller = await new Watch(api.config).watch(path, options, receive, ended.resolve);
    const stop = (): void => controller.abort();
    if (signal.aborted) stop();
    signal.addEventListener('abort', stop);
    return ended.promise.finally(() => signal.removeEventListener('abort', stop));
  }

  async function follow(): Promise<void> {
    while (!signal.aborted) {
      const error = await followOnce();
      if (signal.aborted) return;
      if (!error) heardAt = performance.now();
      if (performance.now() - heardAt > patienceMs) throw error;
      if (resourceVersion === undefined || (error as { statusCode?: number } | null)?.statusCode === 410) {
        watcher.missed();
        await list();
      } else await sleep(error ? 100 : 10);
    }
  }

  await list();
  follow().catch((error: unknown) => signal.aborted || watcher.failed(messageOf(error)));
}
