import { defineScenario, deletePod, sample, sampleWith } from 'no502';

export default defineScenario({
  ...sample,
  name: 'control-502',
  description: 'Must fail: with no hook, the pod stops listening while the gateway still sends to it',
  target: sampleWith({ lifecycle: null }),
  faults: [deletePod()],
});
