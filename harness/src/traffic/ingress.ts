import type { Address, Plan, PlannedRequest } from '../../wire/plan.ts';
import { InputError } from '../support/errors.ts';
import { asDraft, type Draft } from './requests.ts';
import { firstSuccess, type WarmUp } from './warm-up.ts';

export function addressOfUrl(text: string): Address & { prefix: string } {
  const { hostname, port, protocol, pathname } = new URL(text);
  const tls = protocol === 'https:';
  return {
    host: hostname.replaceAll(/[[\]]/g, ''),
    port: Number(port || (tls ? 443 : 80)),
    tls,
    prefix: pathname.replace(/\/$/, ''),
  };
}

/** Waits for one success through the user's ingress, and gives the request that had it, without the URL's own path. */
export async function firstThroughIngress(text: string, warming: WarmUp, draft: Draft) {
  const url = addressOfUrl(text);
  const { host: _, ...headers } = draft.headers;
  const request = await firstSuccess(warming, url.host, url, {
    ...draft,
    headers,
    paths: draft.paths.map((path) => url.prefix + path),
  });
  return { url, request: { ...request, path: request.path.slice(url.prefix.length) } };
}

/** Waits for one success through the user's ingress, and makes sure that it came from a pod. */
export async function warmIngress(text: string, warming: WarmUp, direct: PlannedRequest): Promise<Plan['url']> {
  const { url, request: viaIngress } = await firstThroughIngress(text, warming, asDraft(direct));
  const [own = 0, pods] = [viaIngress.restStatus, direct.restStatus];
  if (own < 300 || own >= 400 || own === pods) return url;
  throw new InputError(
    `--url: the ingress answers ${own} by itself, where the pods answer ${pods}, so no request would reach them. ` +
      'Give the address that it redirects to, which is often the same with https.',
  );
}
