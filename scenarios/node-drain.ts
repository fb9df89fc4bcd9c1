import { defineScenario, drainNode, sample } from 'no502';

export default defineScenario({
  ...sample,
  name: 'node-drain',
  description: 'A node of a cluster of three is drained',
  nodes: 3,
  faults: [drainNode()],
});
