import { defineScenario, sample, sampleWith } from 'no502';

export default defineScenario({
  ...sample,
  name: 'upgrade',
  description:
    'The old manifests are deployed and upgraded to those of 2.2.0, and then a pod of the new version is stopped',
  target: { ...sampleWith({ image: 'order-service:2.2.0' }), from: sample.target.manifests },
});
