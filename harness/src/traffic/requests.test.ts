import { expect, test } from 'vitest';
import { parseScenario } from '../scenario/parse.ts';
import { packagePath } from '../support/package.ts';
import { draftRequests, givenRate, isChosenReadiness } from './requests.ts';

const scenario = (fields) => parseScenario({ target: { manifests: ['k8s'] }, ...fields });
const draft = async (request) =>
  (await draftRequests(scenario({ traffic: [request] }), { paths: ['/a', '/b'], host: 'shop' }))[0];
const proto = packagePath('scenarios/protocols/orders.proto');

test.for([
  [{}, { protocol: 'http', method: 'GET', paths: ['/a', '/b'], headers: { host: 'shop' }, weight: 1 }],
  [{ body: { a: 1 } }, { method: 'POST', body: '{"a":1}', headers: { 'content-type': 'application/json' } }],
  [
    { method: 'put', headers: { Host: 'mine' } },
    { method: 'PUT', headers: { host: 'mine' } },
  ],
  [{ path: '/é x%20/{{key}}' }, { paths: ['/%C3%A9%20x%20/{{key}}'] }],
  [{ protocol: 'websocket', body: 'hi' }, { method: 'GET' }],
  [{ protocol: 'grpc' }, { method: 'POST', path: '/grpc.health.v1.Health/Check', body: '' }],
  [
    { proto, path: '/shop.Orders/Get', body: { id: 'A' } },
    { protocol: 'grpc', body: btoa('\n\u0001A') },
  ],
])('request %# is drafted', async ([request, drafted]) => {
  expect(await draft(request)).toMatchObject(drafted);
});

test.for([
  ["no502's to set", { headers: { Connection: 'close' } }],
  ['needs the .proto file', { protocol: 'grpc', path: '/shop.Orders/Get' }],
  ['It has /shop.Orders/Get', { proto, path: '/shop.Orders/Put' }],
])('a mistake says "%s"', async ([message, request]) => {
  await expect(draft(request)).rejects.toThrow(message);
});

test('rates add up, and go on every request or on none', () => {
  expect(
    [{}, { rate: 9 }, { traffic: [{ rate: 2 }, { rate: 3 }] }].map((fields) => givenRate(scenario(fields))),
  ).toEqual([undefined, 9, 5]);
  expect(() => givenRate(scenario({ traffic: [{ rate: 2 }, {}] }))).toThrow('or none');
});

test.for([
  ['no502 chose it', {}, true],
  ['the user named it', { path: '/a' }, false],
  ['it is a POST', { body: 'pay' }, false],
  ["no502 chose gRPC's health check", { protocol: 'grpc' }, true],
])('when %s, a request to the readiness path may turn: %j', async ([, request, mayTurn]) => {
  const drafted = await draft(request);
  expect(isChosenReadiness(drafted, drafted, { serving: { port: 80 }, readiness: { port: 80, path: '/a' } })).toBe(
    mayTurn,
  );
});
