import { expect, test } from 'vitest';
import { manifestsOf, object, service, workload } from '../../manifests/testing/objects.ts';
import { keepHarmless } from './harmless.ts';
import { onVersion } from './permissions.ts';

const sorted = (...objects) => keepHarmless(manifestsOf(...objects), 'own');
const kinds = (manifests) => manifests.map(({ object }) => object.kind);

test('only kinds that are known to be harmless are kept', () => {
  const risky = [
    object('networking.istio.io/v1', 'VirtualService', 'a'),
    object('elbv2.k8s.aws/v1beta1', 'TargetGroupBinding', 'a'),
    object('projectcontour.io/v1', 'HTTPProxy', 'a'),
    object('networking.k8s.io/v1', 'Ingress', 'a'),
    object('serving.knative.dev/v1', 'Service', 'a'),
    object('rbac.authorization.k8s.io/v1', 'ClusterRole', 'a'),
  ];
  const { kept, skipped } = sorted(workload(), service(), object('v1', 'Secret', 'a'), ...risky);
  expect([kinds(kept), kinds(skipped)]).toEqual([['Deployment', 'Service', 'Secret'], risky.map(({ kind }) => kind)]);
});

test('a Service loses the annotations that would publish it', () => {
  const annotations = {
    'external-dns.alpha.kubernetes.io/hostname': 'shop.test',
    'service.kubernetes.io/topology-mode': 'Auto',
  };
  const [{ object: kept }] = sorted(service({ metadata: { annotations } })).kept;
  expect(Object.keys(kept.metadata.annotations)).toEqual(['service.kubernetes.io/topology-mode']);
});

test.for([
  ['names the namespace shop', service({ metadata: { namespace: 'shop' } })],
  ['is a LoadBalancer', service({ type: 'LoadBalancer' })],
  ['claims external addresses', service({ externalIPs: ['192.0.2.1'] })],
])('a Service that %s is refused', ([why, given]) => {
  expect(() => sorted(given)).toThrow(new RegExp(`^app.yaml:1: Service web ${why}`));
});

test.for([
  ['v1.34.2', false],
  ['v1.35.0-eks-1', true],
])('on %s, port forwarding needs `create`: %s', ([version, needs]) => {
  expect(onVersion(['get pods/portforward'], version).includes('create pods/portforward')).toBe(needs);
});
