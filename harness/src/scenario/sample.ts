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
  ease: true,
  load: 100,
} satisfies Scenario;

/** The sample with fields of its container changed, as a strategic merge patch changes them. */
export const sampleWith = (container: object, pod: object = {}): Scenario['target'] => ({
  ...sample.target,
  patch: { spec: { template: { spec: { ...pod, containers: [{ name: 'app', ...container }] } } } },
});

const addresses = {
  postgres: { name: 'DATABASE_URL', value: 'postgres://orders:orders@postgres/orders' },
  kafka: { name: 'KAFKA_BROKERS', value: 'kafka:9092' },
};

/** The sample on real servers, which start first. */
export const sampleOn = (servers: (keyof typeof addresses)[], container: object = {}): Scenario['target'] => ({
  ...sampleWith({ ...container, env: servers.map((server) => addresses[server]) }),
  with: servers.map((server) => packagePath('k8s/dependencies', `${server}.yaml`)),
});

/** Orders with unique keys, and how to find them in the sample's database. */
export const sampleLedger = {
  write: { ...order, headers: { 'idempotency-key': '{{key}}' }, weight: 2 },
  read: '/orders?key={{key}}',
  within: '20s',
} satisfies Scenario['ledger'];

/** The manifests of an nginx in front of the sample. */
export const sampleStorefront = packagePath('k8s/storefront');
