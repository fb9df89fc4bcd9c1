import { defineScenario, deletePod, sampleLedger, sampleOn } from 'no502';

export default defineScenario({
  name: 'control-lost',
  description: 'Must fail: orders are acknowledged from a buffer that a shutdown drops',
  target: sampleOn(['postgres'], { command: ['node', '/app/defects/loses-work.mjs'] }),
  traffic: [{ path: '/orders' }],
  rate: 150,
  ease: true,
  ledger: sampleLedger,
  faults: [deletePod()],
});
