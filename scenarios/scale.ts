import { defineScenario, sample, scale } from 'no502';

export default defineScenario({
  ...sample,
  name: 'scale',
  description: 'Scaling down to one replica, and up again',
  faults: [scale({ to: 1 })],
});
