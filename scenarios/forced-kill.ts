import { defineScenario, forceKill, sample } from 'no502';

export default defineScenario({
  ...sample,
  name: 'forced-kill',
  description: 'A pod is killed with no warning, and what that costs is measured',
  faults: [forceKill()],
});
