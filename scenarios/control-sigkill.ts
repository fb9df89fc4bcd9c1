import { defineScenario, deletePod, sample, sampleWith } from 'no502';

export default defineScenario({
  ...sample,
  name: 'control-sigkill',
  description: 'Must fail: the process never exits, and is killed at a deadline of 15 s',
  target: sampleWith({ command: ['node', '/app/defects/never-exits.mjs'] }, { terminationGracePeriodSeconds: 15 }),
  faults: [deletePod()],
});
