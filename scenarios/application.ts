import { defineScenario, sample, sampleStorefront } from 'no502';

export default defineScenario({
  name: 'application',
  description: 'A storefront and the order-service that it calls are rolled together, and each loses a pod',
  target: { manifests: [sampleStorefront, ...sample.target.manifests] },
  traffic: [{ path: '/orders' }],
});
