import { defineScenario, evict, sample } from 'no502';

export default defineScenario({
  ...sample,
  name: 'eviction',
  description: 'Every pod is evicted, as fast as the disruption budget allows',
  faults: [evict({ count: 3 })],
});
