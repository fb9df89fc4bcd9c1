import { defineScenario, rollout, sample } from 'no502';

export default defineScenario({
  ...sample,
  name: 'rolling-deploy',
  description: 'A rolling deploy from 2.1.0 to 2.2.0',
  faults: [rollout({ image: 'order-service:2.2.0' })],
});
