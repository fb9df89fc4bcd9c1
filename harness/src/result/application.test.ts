import { expect, test } from 'vitest';
import { analyse } from '../analysis/index.ts';
import { Timeline } from '../timeline/timeline.ts';
import { amongNeighbours, isSuspect } from '../verdict/application.ts';
import { judgeAll } from './judge.ts';
import { answered, lagging, raced, refused, story } from './testing/story.ts';

const timelinesOf = (stories) =>
  Object.entries(stories).map(
    ([name, each]) =>
      new Timeline(
        each
          .entries()
          .map((entry) => (['run', 'workload'].includes(entry.kind) ? { ...entry, name, application: 'shop' } : entry)),
      ),
  );
const resultsOf = (stories) => judgeAll(timelinesOf(stories));
const answersOf = (stories) => resultsOf(stories).map(({ verdict, causes }) => causes[0]?.id ?? verdict);
const sound = (options?) => story(options).stop().drains();
const onSteadyPod = { ...answered(502), pod: 'b' };
const times = (from, to) => Array.from({ length: (to - from) / 200 }, (_, index) => from + index * 200);

/** A second rollout, of this workload alone, in which its pod c stops. */
const rolledAlone = (each) =>
  each
    .start('c', -9000)
    .add('fault', 63_000, { name: 'rollout', type: 'rollout' })
    .stop({ pod: 'c', at: 63_100, closes: 68_100 })
    .add('settled', 69_500);

test('a caller that passes on the errors of a failing workload passes, with a note', () => {
  const [front, api] = resultsOf({ front: sound().fail([300, 900], onSteadyPod), api: lagging() });
  expect([front.verdict, front.requests.excused, api.causes[0].id]).toEqual([
    'pass',
    { 'passed-on': 2 },
    'routing-lag',
  ]);
  expect(front.notes.join()).toContain('passed on the errors of api');
});

test('the same errors fail it when the other workload is sound, or ran apart', () => {
  const front = sound().fail([5200, 5900], onSteadyPod);
  expect(answersOf({ front, api: sound() })).toEqual(['stale-caller', 'pass']);
  expect(judgeAll([front.timeline(), lagging().timeline()])[0].verdict).toBe('fail');
});

test('errors that come after the failing workload has settled are not its doing', () => {
  expect(resultsOf({ front: sound().fail(62_500, onSteadyPod), api: lagging() })[0].verdict).not.toBe('pass');
});

test.for([
  ['a request that hung, after connections to its stopped pods did', 'unreachable', [62_500], 1000, true],
  ['a quick error', 'unreachable', [62_500], 999, false],
  ['a request that hung, though its stopped pods only refused', 'refused', [62_500], 1000, false],
  ['a caller that never recovers', 'unreachable', times(62_500, 68_500), 1000, false],
])('once the failing workload has settled, is it blamed for %s?', ([, error, at, ms, passes]) => {
  const [front] = resultsOf({ front: sound().fail(at, { ...onSteadyPod, ms }), api: lagging().fail(2000, { error }) });
  expect(front.verdict === 'pass').toBe(passes);
});

test('a refusal is never passed on', () => {
  expect(answersOf({ front: lagging(), api: lagging() })).toEqual(['routing-lag', 'routing-lag']);
});

test('errors of a stopping pod are its own, until a rollout alone has none', () => {
  const front = () => sound().fail(5200, answered(503));
  const isInDoubt = (each) => isSuspect(amongNeighbours(timelinesOf({ front: each, api: lagging() }).map(analyse))[0]);
  expect([answersOf({ front: front(), api: lagging() })[0], isInDoubt(front())]).toEqual([
    'errors-while-draining',
    true,
  ]);
  expect([answersOf({ front: rolledAlone(front()), api: lagging() })[0], isInDoubt(rolledAlone(front()))]).toEqual([
    'pass',
    false,
  ]);

  const again = rolledAlone(front()).fail(68_200, { ...answered(503), pod: 'c' });
  expect([answersOf({ front: again, api: lagging() })[0], isInDoubt(again)]).toEqual(['errors-while-draining', false]);
});

test('an error that ends while the pod still sleeps in its hook is not taken for its own', () => {
  const front = (at) =>
    rolledAlone(sound().fail(5200, answered(502))).fail(at, { ...answered(502), pod: 'c', ms: 2000 });
  const answerTo = (at) => answersOf({ front: front(at), api: lagging() })[0];
  expect([answerTo(61_500), answerTo(66_200)]).toEqual(['pass', 'errors-while-draining']);
});

test('an idle race whose retry meets the errors of another pod is no cut', () => {
  const front = (race) =>
    sound()
      .fail([5200, 5900], onSteadyPod)
      .fail(5000, { ...race, retry: 'failed' });
  const answerTo = (race) => answersOf({ front: front(race), api: sound() })[0];
  expect([answerTo(raced()), answerTo(raced({ unread: false, usualMs: 100 }, { ms: 50 }))]).toEqual([
    'stale-caller',
    'requests-cut',
  ]);
});

test('two workloads never excuse each other’s own errors', () => {
  const erring = () => sound().fail(5200, answered(503)).fail(5300, onSteadyPod);
  expect(resultsOf({ one: erring(), other: erring() }).map(({ verdict }) => verdict)).toEqual(['fail', 'fail']);
});

test('errors beside a workload whose own failures prove nothing prove nothing', () => {
  const late = sound().fail(5400, refused);
  expect(resultsOf({ front: sound().fail(5400, onSteadyPod), api: late }).map(({ verdict }) => verdict)).toEqual([
    'inconclusive',
    'inconclusive',
  ]);
});

const neverRecovers = (options?) => sound(options).fail(times(5600, 69_000), onSteadyPod);

test('a caller that never recovers is stale, and alone it would be unhealthy at rest', () => {
  const [front] = resultsOf({ front: neverRecovers(), api: sound() });
  expect(front.causes).toMatchObject([
    { id: 'stale-caller', evidence: expect.stringMatching(/pods of api .* never recovered/) },
  ]);
  expect(neverRecovers().outcome()).toBe('inconclusive: unhealthy-baseline');
});

test('one that fails only now and then at rest is unhealthy, and the others are still judged', () => {
  const front = sound().fail([20_000, 40_000, 65_000], onSteadyPod);
  expect(answersOf({ front, api: sound() })).toEqual(['unhealthy-baseline', 'pass']);
});

test('the caller of a stale caller passes, if the manifests show who calls whom', () => {
  const stories = { edge: neverRecovers({ calls: ['front'] }), front: neverRecovers({ calls: ['api'] }), api: sound() };
  expect(answersOf(stories)).toEqual(['pass', 'stale-caller', 'pass']);
});

test('a workload that no fault names is only measured, and says so', () => {
  const measured = story().without('fault').add('fault', 0, { name: 'rollout', elsewhere: true });
  const [front] = resultsOf({ front: measured, api: sound() });
  expect([front.verdict, front.coverage.untested[0].id]).toEqual(['pass', 'shutdown']);
});

test.for([
  [2000, 0, 'inconclusive'],
  [2000, 0.2, 'fail'],
  [20, 0, 'fail'],
])('a caller’s error after %i ms, with %f of the node idle, is %s', ([ms, idle, verdict]) => {
  const front = sound().fail(5200, { ...onSteadyPod, ms });
  for (const at of [5000, 6000, 7000, 8000]) front.add('pace', at, { gapMs: 5, idle });
  expect(resultsOf({ front, api: sound() })[0].verdict).toBe(verdict);
});

test('an error of its own does not make it answer for those that it passes on', () => {
  const front = rolledAlone(sound().fail(5200, answered(503)).fail(5300, answered(502))).fail(68_200, {
    ...answered(503),
    pod: 'c',
  });
  expect(resultsOf({ front, api: lagging() })[0].requests).toMatchObject({ failed: 2, excused: { 'passed-on': 1 } });
});

test('a kill is excused only if requests hung on a failing workload, and a rollout alone had none', () => {
  const hung = () => story().kill({ closes: 6000 }).fail(300, { error: 'timeout', ms: 10_000 });
  const verdicts = (front, api) => resultsOf({ front, api }).map(({ verdict }) => verdict);
  expect(verdicts(rolledAlone(hung()), lagging())).toEqual(['pass', 'fail']);
  expect(verdicts(hung(), lagging())[0]).toBe('fail');
  expect(verdicts(rolledAlone(story().kill({ closes: 6000 })), lagging())[0]).toBe('fail');
  expect(verdicts(rolledAlone(hung()), rolledAlone(hung()))).toEqual(['fail', 'fail']);
});
