import { expect, test } from 'vitest';
import { rejectOutsideNamespace } from './namespaces.ts';

function placing(kind, { spec = {}, namespace = 'own', namespaced = true } = {}) {
  const manifest = { object: { kind, metadata: { name: 'web' }, spec }, file: 'web.yaml', lineOf: () => 7 };
  return () => rejectOutsideNamespace({ manifest, resource: { namespaced }, namespace }, 'own');
}

test.for([
  ['is cluster-wide', placing('ClusterRole', { namespaced: false })],
  ['names the namespace shop', placing('Deployment', { namespace: 'shop' })],
  ['takes traffic from outside', placing('Ingress')],
  ['takes traffic from outside', placing('HTTPRoute')],
  ['is a LoadBalancer', placing('Service', { spec: { type: 'LoadBalancer' } })],
])("on a user's cluster, an object that %s is refused", ([why, place]) => {
  expect(place).toThrow(new RegExp(`^web.yaml:7: \\w+ web ${String(why)}`));
});

test("a plain Service in the run's own namespace is allowed", () => {
  expect(placing('Service')).not.toThrow();
});
