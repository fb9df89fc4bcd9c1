import { defineScenario, outage, sampleOn } from 'no502';

export default defineScenario({
  name: 'database-down',
  description: 'Postgres goes away: readiness turns 503, no container restarts, and service resumes',
  target: sampleOn(['postgres']),
  traffic: [{ path: '/orders' }],
  rate: 150,
  ease: true,
  // Long enough for three liveness probes to fail, if liveness followed the database.
  faults: [outage({ dependency: 'postgres', hold: '25s' })],
  checks: {
    'readiness turns 503': ({ pods }) => {
      const other = pods.all().find(({ observations }) => !observations.ready?.some(({ value }) => value === 503));
      return other && `${other.state.name} never answered 503`;
    },
    'no container restarts': ({ pods }) => {
      const restarted = pods.all().find(({ crashes }) => crashes.length > 0);
      return restarted && `${restarted.state.name} restarted`;
    },
    'service resumes': ({ pods }) => {
      const idle = pods.all().find(({ servedAt = 0, delistedAt = 0 }) => servedAt < delistedAt);
      return idle && `${idle.state.name} served nothing afterwards`;
    },
  },
});
