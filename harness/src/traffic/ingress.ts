import type { Plan, PlannedRequest } from '../../wire/plan.ts';
import { InputError } from '../support/errors.ts';
import { asDraft } from './requests.ts';
import { firstSuccess, type WarmUp } from './warm-up.ts';

/** Waits for one success through the user's ingress, and makes sure that it came from a pod. */
export async function warmIngress(text: string, warming: WarmUp, direct: PlannedRequest): Promise<Plan['url']> {
  const { hostname, port, protocol, pathname } = new URL(text);
  const tls = protocol === 'https:';
  const prefix = pathname.replace(/\/$/, '');
  const url = { host: hostname.replaceAll(/[[\]]/g, ''), port: Number(port || (tls ? 443 : 80)), tls, prefix };
  const { host: _, ...headers } = direct.headers;
  const viaIngress = await firstSuccess(
    warming,
    url.host,
    url,
    asDraft({ ...direct, headers, path: prefix + direct.path }),
  );

  const [own = 0, pods] = [viaIngress.restStatus, direct.restStatus];
  if (own < 300 || own >= 400 || own === pods) return url;
  throw new InputError(
    `--url: the ingress answers ${own} by itself, where the pods answer ${pods}, so no request would reach them. ` +
      'Give the address that it redirects to, which is often the same with https.',
  );
}
