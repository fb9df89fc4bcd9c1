import { defineScenario, deletePod, sample } from 'no502';

export default defineScenario({
  ...sample,
  name: 'delete-pods',
  description: 'One pod is deleted, then two at once',
  faults: [deletePod(), deletePod({ count: 2 })],
});
