import { badRelease, defineScenario, sample } from 'no502';

export default defineScenario({
  ...sample,
  name: 'bad-release',
  description: 'A release that never becomes ready, while the old pods keep serving',
  faults: [badRelease()],
});
