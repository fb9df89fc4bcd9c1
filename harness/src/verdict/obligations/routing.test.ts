import { expect, test } from 'vitest';
import { container, ports, story } from '../../result/testing/story.ts';

const closingAt = (closes, more) => story({ specs: [container('app')] }).stop({ closes, ...more });
const twoPorts = () =>
  story({ load: { ports: [...ports, { port: 81, name: 'b', routes: [], idempotent: true }] } }).stop();
const queueing = (slowMs, heldMs = 500) =>
  story()
    .stop()
    .hold('reset', 4500 + heldMs)
    .add('latency', 0, { route: 'gateway', counts: { 1: 20, [slowMs]: 80 } });
const doubtful = 'inconclusive: missing-evidence';

test.for([
  ['closes within the lag, with no failed request', 'fail: routing-lag', closingAt(2999)],
  ['closes as the lag ends', doubtful, closingAt(3000)],
  ['closes before the endpoints are sure to have followed', doubtful, closingAt(3249)],
  ['closes after that', 'pass', closingAt(3250)],
  [
    'only seems to close within the lag, since the watch was late',
    doubtful,
    closingAt(3100, { late: 900, probed: 3000 }),
  ],
  [
    'leaves connections unanswered, as one with a full queue does',
    'pass',
    closingAt(5000).see('port', 2000, 'unreachable'),
  ],
  [
    'closes another port within the lag',
    'fail: routing-lag',
    twoPorts().add('observation', 100, { pod: 'a', of: 'port', value: 'refused', port: 81 }),
  ],
  ['resets a queue that empties by the signal', 'pass', queueing(2001)],
  ['resets a queue that may not', doubtful, queueing(2002)],
  ['is as slow, and keeps no queue', 'pass', queueing(2002, 499)],
  ['was last probed a second before the end of the lag', 'pass', story().stop({ probed: 1900 })],
  ['was last probed before that', doubtful, story().stop({ probed: 1899 })],
])('a pod that %s: %s', ([, outcome, run]) => {
  expect(run.outcome()).toBe(outcome);
});
