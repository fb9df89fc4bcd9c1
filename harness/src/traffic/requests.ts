import { dirname } from 'node:path';
import { keyPlaceholder, plainGet, type PlannedRequest, type Request } from '../../wire/plan.ts';
import { grpcHealthCheck, isHttp2, isStream, type Protocol } from '../../wire/protocols.ts';
import type { ServedPort } from '../manifests/types.ts';
import type { Ledger, ParsedScenario, Traffic } from '../scenario/schema.ts';
import { InputError, messageOf } from '../support/errors.ts';
import { sum } from '../support/numbers.ts';

/** A request whose path may be left to the warm-up, which tries each of `paths`. */
export type Draft = PlannedRequest & { paths: string[]; isNamed: boolean };

export const asDraft = (request: PlannedRequest): Draft => ({ ...request, paths: [request.path], isNamed: true });

type Hints = Pick<ServedPort, 'paths' | 'host' | 'serving' | 'readiness' | 'liveness'>;

/** The scenario's traffic and its ledger's writes, as the agent sends them. */
export async function draftRequests(
  { traffic, ledger }: Pick<ParsedScenario, 'traffic' | 'ledger'>,
  hints: Hints,
): Promise<Draft[]> {
  const drafts = await Promise.all(traffic.map((each) => draft(each, hints)));
  const write = writeInTraffic(ledger);
  return write ? [...drafts, { ...(await draft(write, hints)), ledger: true }] : drafts;
}

/** The ledger's write, if it goes to the workload itself. */
export const writeInTraffic = (ledger: Ledger | undefined): Traffic | undefined =>
  ledger && !ledger.service && typeof ledger.write !== 'function' ? ledger.write : undefined;

/** A request to a Service of which the manifests say nothing. */
export const draftAlone = (traffic: Traffic): Promise<Draft> => draft(traffic, { paths: ['/'] });

/** A request's headers that also suit a GET with no key, such as its credentials. */
export const headersForGet = ({ headers }: Request): Request['headers'] =>
  Object.fromEntries(
    Object.entries(headers).filter(([name, value]) => name !== 'content-type' && !value.includes(keyPlaceholder)),
  );

/** What goes to a port or a workload that the user's request is not meant for: a request that changes nothing, on the user's paths if the port knows them. */
export async function draftForOtherPort(hints: Hints, main: Draft[]): Promise<Draft> {
  const own = await draft({ headers: {} }, hints);
  const alike = main.filter(
    ({ protocol, method, isNamed }) => isNamed && protocol === own.protocol && method === 'GET',
  );
  const headers = { ...(main[0] && headersForGet(main[0])), ...own.headers };
  return { ...own, headers, paths: [...new Set([...alike.map(({ path }) => path), ...own.paths])] };
}

/** The path of a probe on the serving port. Unlike the user's request, it is quick and changes nothing. */
export const probedPath = ({ serving, liveness, readiness }: Hints): string | undefined =>
  [liveness, readiness].find((endpoint) => endpoint && endpoint.port === serving?.port)?.path;

/** The request that aimed probes open a connection with, and leave half sent. */
export function checkFor(requests: Request[], hints: Hints): Request | undefined {
  const first = requests.find((request) => !isStream(request));
  if (!first) return undefined;
  const get = plainGet(probedPath(hints) ?? '/', headersForGet(first));
  if (first.protocol === 'grpc') return { ...get, protocol: 'grpc', method: 'POST', path: grpcHealthCheck, body: '' };
  return isHttp2(first) ? { ...get, protocol: first.protocol } : get;
}

/** Whether no502 chose a readiness endpoint, for want of any other path. A user who names one means it as traffic. */
export function isChosenReadiness(
  { isNamed }: Draft,
  { method, path }: Request,
  { serving, readiness }: Hints,
): boolean {
  const isProbed = method === 'GET' && path === readiness?.path && readiness.port === serving?.port;
  return !isNamed && (isProbed || path === grpcHealthCheck);
}

/** The rate that the scenario sets, if it sets one. */
export function givenRate({ rate, traffic, ledger }: ParsedScenario): number | undefined {
  const rates = traffic.concat(writeInTraffic(ledger) ?? []).map((each) => each.rate);
  if (rates.every((each) => each === undefined)) return rate;
  if (rates.includes(undefined))
    throw new InputError('Give every request of the traffic and the ledger a `rate`, or none.');
  return rate ?? sum(rates as number[]);
}

async function draft(traffic: Traffic, { paths, host, serving }: Hints): Promise<Draft> {
  const protocol: Protocol = traffic.protocol ?? (traffic.proto ? 'grpc' : (serving?.protocol ?? 'http'));
  const grpc = protocol === 'grpc';
  const method = traffic.path ?? grpcHealthCheck;
  const given = grpc ? method : traffic.path?.replaceAll(/[^!-~]+/gu, encodeURI);
  const text = typeof traffic.body === 'string' ? traffic.body : JSON.stringify(traffic.body);
  const body = grpc ? await encodeMessage(traffic, method) : text;
  const written = Object.fromEntries(
    Object.entries(traffic.headers).map(([name, value]) => [name.toLowerCase(), value]),
  );
  const framing = ['connection', 'content-length', 'keep-alive', 'transfer-encoding', 'upgrade', 'expect'].find(
    (name) => name in written,
  );
  if (framing)
    throw new InputError(`The header ${framing} is no502's to set, on each route as that route needs. Take it out.`);
  if (traffic.expectBody !== undefined && isStream({ protocol }))
    throw new InputError(`--expect-body needs a reply that ends, and ${protocol} has none. Take it out.`);
  return {
    protocol,
    method:
      traffic.method?.toUpperCase() ?? (grpc || (body !== undefined && protocol !== 'websocket') ? 'POST' : 'GET'),
    path: given ?? paths[0] ?? '/',
    paths: given ? [given] : paths,
    isNamed: traffic.path !== undefined,
    headers: {
      ...(host && { host }),
      ...(!grpc && /^\s*[[{]/.test(body ?? '') && { 'content-type': 'application/json' }),
      ...written,
    },
    body,
    expectStatus: traffic.expectStatus,
    expectBody: traffic.expectBody,
    weight: traffic.rate ?? traffic.weight ?? 1,
  };
}

async function encodeMessage({ proto, body = {} }: Traffic, path: string): Promise<string> {
  if (!proto) {
    if (path === grpcHealthCheck) return '';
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
