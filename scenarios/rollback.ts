import { defineScenario, rollback, sample } from 'no502';

export default defineScenario({
  ...sample,
  name: 'rollback',
  description: 'A rolling deploy that is taken back half way',
  faults: [rollback({ image: 'order-service:2.2.0' })],
});
