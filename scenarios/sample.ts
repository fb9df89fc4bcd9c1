import { defineScenario, deletePod, rollout, sample } from 'no502';

export default defineScenario({
  ...sample,
  name: 'sample',
  description: 'A rolling deploy from 2.1.0 to 2.2.0, then a pod deletion',
  faults: [rollout({ image: 'order-service:2.2.0' }), deletePod()],
  limits: { shutdown: '25s' },
});
