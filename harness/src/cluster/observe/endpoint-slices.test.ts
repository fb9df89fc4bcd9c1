import { expect, test } from 'vitest';
import { readyAddresses } from './endpoint-slices.ts';

const slice = (addressType, ...endpoints) => ({
  addressType,
  endpoints: endpoints.map(([uid, address, ready]) => ({
    targetRef: { uid },
    addresses: [address],
    conditions: { ready },
  })),
});
const both = [slice('IPv4', ['a', '10.0.0.1', true], ['b', '10.0.0.2', false]), slice('IPv6', ['a', 'fd00::1', true])];

test.for(['10.0.0.1', 'fd00::1'])('with dual stack, the family of the pod’s %s counts, in any order', (ip) => {
  for (const slices of [both, both.toReversed()]) expect([...readyAddresses(slices, ip)]).toEqual([['a', ip]]);
});

test('a Service of the other family alone is still followed', () => {
  expect([...readyAddresses([both[1]], '10.0.0.1')]).toEqual([['a', 'fd00::1']]);
});
