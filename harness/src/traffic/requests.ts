import { dirname } from 'node:path';
import type { PlannedRequest, Protocol } from '../../wire/plan.ts';
import type { Target } from '../manifests/types.ts';
import type { ParsedScenario, Traffic } from '../scenario/schema.ts';
import { InputError, messageOf } from '../support/errors.ts';
import { sum } from '../support/numbers.ts';

const healthCheck = '/grpc.health.v1.Health/Check';

/** A request whose path may be left to the warm-up, which tries each of `paths`. */
export type Draft = PlannedRequest & { paths: string[] };

type Hints = Pick<Target, 'paths' | 'host' | 'serving'>;

/** The scenario's traffic and its ledger's writes, as the agent sends them. */
export async function draftRequests(
  { traffic, ledger }: Pick<ParsedScenario, 'traffic' | 'ledger'>,
  hints: Hints,
): Promise<Draft[]> {
  const drafts = await Promise.all(traffic.map((each) => draft(each, hints)));
  return ledger ? [...drafts, { ...(await draft(ledger.write, hints)), ledger: true }] : drafts;
}

/** The rate that the scenario sets, if it sets one. */
export function givenRate({ rate, traffic, ledger }: ParsedScenario): number | undefined {
  const rates = [...traffic, ...(ledger ? [ledger.write] : [])].map((each) => each.rate);
  if (rates.every((each) => each === undefined)) return rate;
  if (rates.includes(undefined))
    throw new InputError('Give every request of the traffic and the ledger a `rate`, or none.');
  return rate ?? sum(rates as number[]);
}

async function draft(traffic: Traffic, { paths, host, serving }: Hints): Promise<Draft> {
  const protocol: Protocol = traffic.protocol ?? (traffic.proto ? 'grpc' : (serving?.protocol ?? 'http'));
  const grpc = protocol === 'grpc';
  const given = grpc ? (traffic.path ?? healthCheck) : traffic.path?.replaceAll(/[^!-~]+/gu, encodeURI);
  const text = typeof traffic.body === 'string' ? traffic.body : JSON.stringify(traffic.body);
  const body = grpc ? await encodeMessage(traffic, given!) : text;
  const written = Object.fromEntries(
    Object.entries(traffic.headers).map(([name, value]) => [name.toLowerCase(), value]),
  );
  const framing = ['connection', 'content-length', 'keep-alive', 'transfer-encoding', 'upgrade', 'expect'].find(
    (name) => name in written,
  );
  if (framing)
    throw new InputError(`The header ${framing} is no502's to set, on each route as that route needs. Take it out.`);
  return {
    protocol,
    method:
      traffic.method?.toUpperCase() ?? (grpc || (body !== undefined && protocol !== 'websocket') ? 'POST' : 'GET'),
    path: given ?? paths[0] ?? '/',
    paths: given ? [given] : paths,
    headers: {
      ...(host && { host }),
      ...(!grpc && /^\s*[[{]/.test(body ?? '') && { 'content-type': 'application/json' }),
      ...written,
    },
    body,
    expectStatus: traffic.expectStatus,
    weight: traffic.rate ?? traffic.weight ?? 1,
  };
}

async function encodeMessage({ proto, body = {} }: Traffic, path: string): Promise<string> {
  if (!proto) {
    if (path === healthCheck) return '';
    throw new InputError(`The gRPC method ${path} needs the .proto file that defines it.`);
  }
  const { load } = await import('@grpc/proto-loader');
  try {
    const definitions = Object.values(await load(proto, { keepCase: true, includeDirs: ['.', dirname(proto)] }));
    const methods = definitions.flatMap((each) => ('format' in each ? [] : Object.values(each)));
    const method = methods.find((each) => each.path === path);
    if (!method) throw new Error(`there is no method ${path}. It has ${methods.map((each) => each.path).join(', ')}`);
    return method.requestSerialize((typeof body === 'string' ? JSON.parse(body) : body) as object).toString('base64');
  } catch (error) {
    throw new InputError(`${proto}: ${messageOf(error)}.`, { cause: error });
  }
}
