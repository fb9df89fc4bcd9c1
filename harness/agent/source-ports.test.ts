import { expect, test } from 'vitest';
import { fromOwnPort, fromSparePort } from './source-ports.ts';

test('the load never gets a port that was used to wait for the Service, however long either goes on', () => {
  const portsOf = (from) => new Set(Array.from({ length: 50_000 }, () => from({}).localPort));
  const [own, spare] = [portsOf(fromOwnPort), portsOf(fromSparePort)];
  expect([own.size, spare.size, own.isDisjointFrom(spare)]).toEqual([22_768, 1000, true]);
});
