import { defineScenario, randomMix, sample } from 'no502';

export default defineScenario({
  ...sample,
  name: 'random-mix',
  description: 'Random graceful faults for two minutes, from a seed that replays them',
  faults: [randomMix({ duration: '2m' })],
});
