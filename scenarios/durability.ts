import { defineScenario, deletePod, forceKill, rollout, sampleLedger, sampleOn } from 'no502';

export default defineScenario({
  name: 'durability',
  description: 'Every acknowledged order reaches its consumer once, through a deploy, a deletion and a forced kill',
  target: sampleOn(['postgres', 'kafka']),
  traffic: [{ path: '/orders' }],
  rate: 150,
  ease: true,
  ledger: { ...sampleLedger, read: '/deliveries/{{key}}', within: '30s' },
  faults: [rollout({ image: 'order-service:2.2.0' }), deletePod(), forceKill()],
  checks: {
    'enough orders': (timeline) =>
      timeline.last('ledger')!.acknowledged < 2000 ? 'fewer than 2,000 were acknowledged' : undefined,
  },
});
