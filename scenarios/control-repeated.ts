import { defineScenario, deletePod, sampleLedger, sampleOn } from 'no502';

export default defineScenario({
  name: 'control-repeated',
  description: 'Must fail: a shutdown writes some orders a second time',
  target: sampleOn(['postgres'], { command: ['node', '/app/defects/repeats-work.mjs'] }),
  traffic: [{ path: '/orders' }],
  rate: 150,
  ease: true,
  ledger: sampleLedger,
  faults: [deletePod()],
});
