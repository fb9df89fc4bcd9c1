import { expect, test } from 'vitest';
import { readyEndpoints } from './endpoint-slices.ts';

const planned = { main: 8080, byName: new Map([['http', 8080]]) };
const slice = (addressType, port, ...endpoints) => ({
  addressType,
  ports: port && [{ name: 'http', port }],
  endpoints: endpoints.map(([uid, address, ready]) => ({
    targetRef: { uid },
    addresses: [address],
    conditions: { ready },
  })),
});
const both = [
  slice('IPv4', 8080, ['a', '10.0.0.1', true], ['b', '10.0.0.2', false]),
  slice('IPv6', 8080, ['a', 'fd00::1', true]),
];

test.for(['10.0.0.1', 'fd00::1'])('with dual stack, the family of the pod’s %s counts, in any order', (ip) => {
  for (const slices of [both, both.toReversed()])
    expect(readyEndpoints(slices, planned, ip)).toMatchObject([{ pod: 'a', ip }]);
});

test('a Service of the other family alone is still followed', () => {
  expect(readyEndpoints([both[1]], planned, '10.0.0.1')).toMatchObject([{ ip: 'fd00::1' }]);
});

test('each endpoint has the port of its own slice, and one with none gets no traffic', () => {
  const slices = [8080, 9090, null].map((port, index) => slice('IPv4', port, [`pod${index}`, `10.0.0.${index}`, true]));
  expect(readyEndpoints(slices, planned).map(({ ports }) => ports)).toEqual([{ 8080: 8080 }, { 8080: 9090 }]);
});
