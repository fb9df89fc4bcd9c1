import { packagePath } from '../support/package.ts';
import type { Scenario } from './schema.ts';

const order = { method: 'POST', path: '/orders', body: { sku: 'A-1' } };

/** The sample order-service, as the parts of a scenario. */
export const sample = {
  target: { manifests: [packagePath('k8s/order-service')] },
  traffic: [
    { ...order, weight: 49 },
    { path: '/orders', weight: 49 },
    { path: '/reports/sales', weight: 2 },
  ],
  rate: 300,
  load: 100,
} satisfies Scenario;

/** The sample with fields of its container changed, as a strategic merge patch changes them. */
export const sampleWith = (container: object, pod: object = {}, dependencies: string[] = []): Scenario['target'] => ({
  ...sample.target,
  with: dependencies.map((name) => packagePath('k8s/dependencies', `${name}.yaml`)),
  patch: { spec: { template: { spec: { ...pod, containers: [{ name: 'app', ...container }] } } } },
});
