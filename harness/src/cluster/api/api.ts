import { setTimeout as sleep } from 'node:timers/promises';
import type { KubeConfig } from '@kubernetes/client-node';
import type { Dispatcher } from 'undici';
import { messageOf, SetupError } from '../../support/errors.ts';
import { version } from '../../support/package.ts';

export const fieldManager = 'no502';

/** It is slow to load, so that is begun early and awaited late. */
export const kubernetes = () => import('./client.ts');

export class ApiError extends SetupError {
  readonly status: number;
  readonly reason: string | undefined;

  constructor(status: number, { message, reason }: { message: string; reason?: string }) {
    super(message);
    this.status = status;
    this.reason = reason;
  }
}

/** Whether the same call may succeed later. `afterFailure` says that an earlier try of it failed. */
function mayPass({ status, reason }: ApiError, method: string, path: string, afterFailure: boolean): boolean {
  // To an eviction, 429 is the answer of a disruption budget.
  if (status === 429) return !path.endsWith('/eviction');
  // Two creations that count against one quota at the same time conflict, and neither object exists yet.
  if (status === 409) return method === 'POST' && reason === 'Conflict';
  // A server that has only just started refuses those whom it will soon allow.
  return status >= 500 || (status === 403 && afterFailure);
}

/** For `.catch`: turns the given statuses into undefined. */
export const ignoring =
  (...statuses: number[]) =>
  (error: unknown): undefined => {
    if (!(error instanceof ApiError && statuses.includes(error.status))) throw error;
  };

export interface List<T> {
  items: T[];
  metadata: { resourceVersion: string };
}

export const pathOf = (namespace: string, resource: string, name?: string): string =>
  `/api/v1/namespaces/${namespace}/${resource}${name ? `/${name}` : ''}`;

export const selecting = (labelSelector: string): string => `?${new URLSearchParams({ labelSelector }).toString()}`;

const patchTypes = {
  strategic: 'application/strategic-merge-patch+json',
  merge: 'application/merge-patch+json',
  json: 'application/json-patch+json',
};

export type PatchType = keyof typeof patchTypes;

/**
 * The API server, in plain JSON on the client's credentials: the client's typed models drop fields that users write.
 * A call outlasts a restart of the server, and its throttling.
 */
export class Api {
  readonly config: KubeConfig;
  readonly #signal: AbortSignal | undefined;
  readonly #patienceMs: number;
  #dispatcher: Dispatcher | undefined;

  constructor(config: KubeConfig, signal?: AbortSignal, patienceMs = 60_000) {
    this.config = config;
    this.#signal = signal;
    this.#patienceMs = patienceMs;
  }

  /** The same server, for work that `signal` ends. */
  until(signal: AbortSignal | undefined, patienceMs?: number): Api {
    const api = new Api(this.config, signal, patienceMs);
    api.#dispatcher = this.#dispatcher;
    return api;
  }

  get = <T>(path: string): Promise<T> => this.#json('GET', path);
  list = async <T>(path: string): Promise<T[]> => (await this.get<List<T>>(path)).items;
  create = <T>(path: string, body: object): Promise<T> => this.#json('POST', path, body);
  patch = <T>(path: string, body: object, type: PatchType = 'strategic'): Promise<T> =>
    this.#json('PATCH', path, body, patchTypes[type]);
  delete = (path: string, options: object = {}): Promise<unknown> =>
    this.#json('DELETE', path, { propagationPolicy: 'Background', ...options }).catch(ignoring(404));

  /** A reply that goes on, such as a followed log. It is tried once. */
  async stream(path: string): Promise<Dispatcher.ResponseData['body']> {
    return (await this.#send('GET', path, { signal: this.#signal, bodyTimeout: 0 })).body;
  }

  async #json<T>(method: string, path: string, body?: object, type = 'application/json'): Promise<T> {
    const deadline = performance.now() + this.#patienceMs;
    for (let failures = 0; ; failures++) {
      try {
        const options = { body: body && JSON.stringify(body), signal: this.#signal, bodyTimeout: 30_000 };
        return (await (await this.#send(method, path, options, type)).body.json()) as T;
      } catch (error) {
        this.#signal?.throwIfAborted();
        if (error instanceof ApiError ? !mayPass(error, method, path, failures > 0) : error instanceof SetupError)
          throw error;
        if (performance.now() >= deadline) {
          const { server } = this.config.getCurrentCluster()!;
          throw new SetupError(`The API server at ${server} keeps failing: ${messageOf(error)}`, { cause: error });
        }
        await sleep(Math.min(1000, 100 * 2 ** failures), undefined, { signal: this.#signal });
      }
    }
  }

  async #send(method: string, path: string, options: Partial<Dispatcher.RequestOptions>, type?: string) {
    const { RequestContext, HttpMethod, request } = await kubernetes();
    const url = this.config.getCurrentCluster()!.server.replace(/\/$/, '') + path;
    const context = new RequestContext(url, HttpMethod.GET);
    await this.config.applySecurityAuthentication(context);
    const response = await request(url, {
      ...options,
      method,
      // Kubernetes names the field manager of a write after its client.
      headers: {
        ...context.getHeaders(),
        'user-agent': `${fieldManager}/${version}`,
        ...(type && { 'content-type': type }),
      },
      headersTimeout: Math.max(5000, this.#patienceMs / 2),
      dispatcher: (this.#dispatcher ??= context.getDispatcher()),
    });
    if (response.statusCode < 300) return response;
    const text = await response.body.text();
    const isStatus = response.headers['content-type'] === 'application/json';
    throw new ApiError(response.statusCode, isStatus ? (JSON.parse(text) as ApiError) : { message: text.trim() });
  }
}
