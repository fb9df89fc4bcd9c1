import { setTimeout as sleep } from 'node:timers/promises';
import type { KubeConfig } from '@kubernetes/client-node';
import type { Dispatcher } from 'undici';
import { messageOf, SetupError } from '../../support/errors.ts';

/** It is slow to load, so that is begun early and awaited late. */
export const kubernetes = () => import('./client.ts');

export class ApiError extends SetupError {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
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

/**
 * The API server, in plain JSON on the client's credentials: the client's typed models drop fields that users write.
 * A call outlasts a restart of the server.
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
  patch = <T>(path: string, body: object, type: keyof typeof patchTypes = 'strategic'): Promise<T> =>
    this.#json('PATCH', path, body, patchTypes[type]);
  delete = (path: string, options: object = {}): Promise<unknown> =>
    this.#json('DELETE', path, { propagationPolicy: 'Background', ...options }).catch(ignoring(404));

  /** A reply that goes on, such as a followed log. It is tried once. */
  async stream(path: string): Promise<Dispatcher.ResponseData['body']> {
    return (await this.#send('GET', path, { signal: this.#signal, bodyTimeout: 0 })).body;
  }

  async #json<T>(method: string, path: string, body?: object, type = 'application/json'): Promise<T> {
    const deadline = performance.now() + this.#patienceMs;
    for (let broken = false; ; broken = true) {
      try {
        const options = { body: body && JSON.stringify(body), signal: this.#signal, bodyTimeout: 30_000 };
        return (await (await this.#send(method, path, options, type)).body.json()) as T;
      } catch (error) {
        this.#signal?.throwIfAborted();
        // A server that has only just started refuses those whom it will soon allow.
        const passing =
          !(error instanceof ApiError) || error.status > 500 || (broken && [403, 429].includes(error.status));
        if (!passing) throw error;
        if (performance.now() >= deadline) {
          const { server } = this.config.getCurrentCluster()!;
          throw new SetupError(`The API server at ${server} does not answer: ${messageOf(error)}`, { cause: error });
        }
        await sleep(250, undefined, { signal: this.#signal });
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
      headers: { ...context.getHeaders(), ...(type && { 'content-type': type }) },
      headersTimeout: Math.max(5000, this.#patienceMs / 2),
      dispatcher: (this.#dispatcher ??= context.getDispatcher()),
    });
    if (response.statusCode < 300) return response;
    const text = await response.body.text();
    const isStatus = response.headers['content-type'] === 'application/json';
    throw new ApiError(response.statusCode, isStatus ? (JSON.parse(text) as { message: string }).message : text.trim());
  }
}
