import { expect, test } from 'vitest';
import { cut, ports, raced, story } from '../../result/testing/story.ts';

const sound = (options) => story(options).stop();
const drainOf = (run) => `${run.outcome()}, ${run.judge().coverage.drain}`;
const slow = (usualMs, at = 4990, aimsFreely = true) =>
  sound({ load: { aimsFreely } }).add('aimed', at, { pod: 'a', ms: usualMs, usualMs });
const long = (at, maxMs) => sound().add('served', at, { route: 'kept', pod: 'a', status: 200, count: 1, maxMs });
const closing = (run, idleMs, at = 5000) => run.add('closed', at, { pod: 'a', idleMs });
const posting = () => sound({ load: { ports: [{ ...ports[0], idempotent: false }] } }).drains();
const twoPorts = () =>
  sound({ load: { ports: [...ports, { port: 81, name: 'partner', routes: [], idempotent: true }] } });

const [proven, untested] = ['pass, proven', 'pass, untested'];
const doubtful = 'inconclusive: missing-evidence, untested';

test.for([
  ['nothing was in flight', untested, sound()],
  ['a half-sent request was answered after the port closed', proven, sound().drains()],
  ['only one of two pods answered it', untested, sound().drains().stop({ pod: 'b', at: 20_000 }).start('c', 1000)],
  ['only one of two ports answered it', untested, twoPorts().drains()],
  ['both did', proven, twoPorts().drains().hold('answered-after-close', 5300, { port: 81 })],
  ['a slow request was in flight to the end', proven, slow(20)],
  ['a quicker one was', untested, slow(19)],
  ['a slow one was, at a rate that leaves no gap', proven, slow(50, 4990, false)],
  ['one was that does leave gaps', untested, slow(49, 4990, false)],
  ['the slow one ended before the signal', untested, slow(20, 4979)],
  [
    'the slow one was followed by one that was read and cut',
    doubtful,
    slow(20).fail(5000, raced({ unread: false, usualMs: 20 }, { ms: 3 })),
  ],
  ['that one had not been begun', proven, slow(20).fail(5000, raced({ unread: false, usualMs: 20 }, { ms: 2 }))],
  ['a long request spanned the signal', proven, long(4900, 600)],
  ['it ended too soon to be sure', untested, long(4900, 599)],
  ['it may have been sent after the signal', untested, long(4901, 900)],
  ['a server that listens to the end answered after the signal', proven, sound().hold('answered', 5500)],
  ['it answered too soon to be sure', untested, sound().hold('answered', 5499)],
  ['it went on to drop the next', doubtful, sound().hold('answered', 5500).hold('dropped', 5800)],
  ['a stream got its goodbye', proven, sound().add('goodbye', 5000, { pod: 'a', stream: true })],
  ['an idle HTTP/2 connection got its GOAWAY', untested, sound().add('goodbye', 5000, { pod: 'a' })],
  ['a half-sent request was dropped by a pod that was gone at once', doubtful, slow(1).abandons(50)],
  ['the pod took longer to exit', untested, slow(1).abandons(51)],
  ['it took longer, and kept no connection open', doubtful, sound().abandons(51)],
  ['a pod that showed no drain closed a connection in use', doubtful, closing(sound(), 100)],
  ['it had been idle for longer', untested, closing(sound(), 101)],
  ['it was closed before the signal', untested, closing(sound(), 1, 4999)],
  ['a pod that drains closed it', proven, closing(sound().drains(), 1)],
  ['one that was gone at once closed it', 'fail: requests-cut, untested', closing(sound().abandons(), 1)],
  ['it was to carry a POST', 'fail: requests-cut, proven', closing(posting(), 100)],
  ['it was to carry a POST, and had been idle for longer', proven, closing(posting(), 101)],
  [
    'a pod blocked for 3 s and then exited',
    'fail: requests-cut, untested',
    sound().fail(2000, raced({}, { ms: 3000 })),
  ],
])('when %s: %s', ([, outcome, run]) => {
  expect(drainOf(run)).toBe(outcome);
});

test('a cut on another port names it, and a POST that met the close is told to pause', () => {
  expect(
    twoPorts()
      .fail(5000, { ...cut, port: 81 })
      .cause().evidence,
  ).toContain('on port partner');
  expect(
    posting()
      .fail(5000, raced({}, { retry: undefined }))
      .cause().fix,
  ).toContain('pause for a second');
});
