import { defineScenario, deletePod, sampleLedger, sampleOn } from 'no502';

export default defineScenario({
  name: 'database',
  description: 'Every acknowledged order is in Postgres once, after two pods are deleted',
  target: sampleOn(['postgres']),
  traffic: [{ path: '/orders' }],
  rate: 150,
  ease: true,
  ledger: sampleLedger,
  faults: [deletePod({ count: 2 })],
});
