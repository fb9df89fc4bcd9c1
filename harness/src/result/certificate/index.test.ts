import { expect, test } from 'vitest';
import { answerRules } from './index.ts';
import { answered, container, cut, lagging, raced, story } from '../testing/story.ts';

const byRule = (fields = {}) => new Map(Object.entries(fields).map(([id, text]) => [`R-SHUT-${id}`, text]));
const answers = (runs, findings?, waivers?) =>
  answerRules(
    runs.map((run) => ({ timeline: run.timeline(), result: run.judge() })),
    () => ({ findings: byRule(findings), waivers: byRule(waivers) }),
  );
const answerTo = (rule, ...given) => answers(...given).find(({ id }) => id === `R-SHUT-${rule}`);

const sound = () => story().stop();
const outage = () => story().add('intendedDisruption', 0, { what: 'dependency' }).see('live', 10, 200, 'b');
const drainedWith = (run) => answerTo('CFG-1', [run]).evidence;
const ledger = (run, lost = []) => run.add('ledger', 1, { acknowledged: 5, lost, repeated: [] });
const exemplary = () =>
  ledger(story().start('c', 0).stop({ at: 1000, closes: 7000 }))
    .drains()
    .see('live', 1000, 200)
    .see('ready', 6050, 503)
    .see('metric', 7100, 1.1)
    .log(6000, 'shutdown started')
    .log(7100, 'shutdown done duration_s=1.1');

test('a service that follows the standard passes every rule that can be observed', () => {
  const open = answers([exemplary(), outage()]).filter(({ status }) => status !== 'passed');
  expect(open).toMatchObject([{ id: 'R-SHUT-CFG-X1', status: 'not observable' }]);
});

test('with no run, only the rules that a manifest answers are passed', () => {
  const answered = answers([]).filter(({ status }) => status !== 'not observable');
  expect(answered.map(({ id, status }) => `${id} ${status}`)).toEqual(['R-SHUT-K8S-1 passed', 'R-SHUT-K8S-X2 passed']);
});

test.for([
  ['K8S-X1', 'The hook failed in 1 pod', sound().event(100, 'FailedPreStopHook')],
  ['K8S-X1', 'before the sleep could have ended', story().stop({ closes: 3500 })],
  ['K8S-2', 'Liveness failed in 1 pod', outage().see('live', 2000, 500, 'b')],
  ['K8S-2', 'Liveness failed in 1 pod', outage().crash('b', 9000, 'Error', 0)],
  ['K8S-3', 'fell 1 below', sound()],
  ['CFG-1', 'dropped requests in flight', sound().fail(5000, cut)],
  ['CFG-2', 'exited with 2', story().stop({ code: 2 })],
  ['CFG-2', 'still answered', story().kill()],
  ['CFG-3', 'still succeeded', story().stop({ closes: 7000 }).see('ready', 0, 200)],
  ['CFG-4', 'answered with an error', sound().see('live', 5000, 503)],
  ['DB-1', 'answered with errors', sound().fail(5000, answered(500))],
  ['DB-X1', 'could not be read back', ledger(sound(), [{ key: 'k', at: 0 }])],
  ['OBS-1', 'was killed', story().kill()],
  ['OBS-1', 'was 62 s', story({ grace: 90 }).stop({ exits: 62_000 }).log(62_000, '')],
  ['OBS-2', '0 of 1 pod', sound().log(5400, 'shutdown done duration_s=0.4')],
  ['OBS-3', '0 of 1 pod', sound()],
])('%s fails with "%s", and can be waived', ([rule, evidence, run]) => {
  expect(answerTo(rule, [run])).toMatchObject({ status: 'failed', evidence: expect.stringContaining(evidence) });
  expect(answerTo(rule, [run], {}, { [rule]: 'Agreed.' })).toMatchObject({
    status: 'waived',
    evidence: expect.stringMatching(/Waived: Agreed.$/),
  });
});

test.for([
  ['K8S-X1', 'no hook', story({ specs: [container('app')] }).stop()],
  ['K8S-2', 'no liveness endpoint', story().add('intendedDisruption', 0, { what: 'dependency' })],
  ['K8S-2', 'liveness that hangs', outage().see('live', 2000, 'timeout', 'b')],
  ['K8S-3', 'a StatefulSet', story({ type: 'StatefulSet' }).stop()],
  ['K8S-3', 'a rollout that changed no endpoint', story()],
  ['CFG-1', 'nothing in flight', sound()],
  ['CFG-1', 'other failures', lagging().see('inFlight', 0, 3)],
  ['CFG-2', 'a lost exit code', sound().stop({ pod: 'b', reason: 'ContainerStatusUnknown' })],
  ['CFG-3', 'a port that closes at the signal', sound().see('ready', 0, 200)],
  ['CFG-4', 'a port that closes at the signal', sound().see('live', 0, 200).see('live', 5050, 'refused')],
  ['DB-1', 'writes that were never read', ledger(sound()).add('gap', 1, { reason: 'Unread.' })],
  ['OBS-2', 'lines from only some pods', exemplary().stop({ pod: 'b' })],
  ['OBS-3', 'the gauge of only some pods', exemplary().stop({ pod: 'b' })],
])('%s is not observable with %s, waiver or not', ([rule, , run]) => {
  expect(answerTo(rule, [run], {}, { [rule]: 'Agreed.' }).status).toBe('not observable');
});

test('CFG-1 says that none was cut only if none was', () => {
  expect(drainedWith(sound().drains())).toContain('None was cut');
  expect(drainedWith(sound().drains().fail(5000, raced()))).toMatch(/1 request met the closing[^]*no other was cut/);
});

test('a crash from before an outage is not put down to it', () => {
  expect(answerTo('K8S-2', [outage().crash('b', -6000, 'Error', 1)]).status).toBe('passed');
});

test('a finding in the manifests fails its rule whatever the runs showed, and a default grace period fails two', () => {
  const failed = (findings, waivers?) =>
    answers([exemplary(), outage()], findings, waivers).filter(({ status }) => /failed|waived/.test(status));
  expect(failed({ 'K8S-3': 'No surge.' })).toMatchObject([
    { id: 'R-SHUT-K8S-3', status: 'failed', evidence: 'No surge.' },
  ]);
  expect(failed({ 'K8S-X2': '30 s.' })).toMatchObject([{ id: 'R-SHUT-K8S-1' }, { id: 'R-SHUT-K8S-X2' }]);
  expect(failed({ 'K8S-X2': '30 s.' }, { 'K8S-X2': 'Agreed.' })).toMatchObject([
    { status: 'waived' },
    { status: 'waived' },
  ]);
});

test("one workload's gauge and waiver do not cover for another", () => {
  const named = (name, run) => {
    const timeline = run.timeline();
    timeline.last('workload').name = name;
    return { timeline, result: run.judge() };
  };
  const gauge = (waivedFor) =>
    answerRules([named('good', exemplary()), named('bad', sound())], (name) => ({
      findings: byRule(),
      waivers: byRule(name === waivedFor ? { 'OBS-3': 'It has no metrics.' } : {}),
    })).find(({ id }) => id === 'R-SHUT-OBS-3');
  expect(gauge('good')).toMatchObject({ status: 'failed', evidence: 'bad: 0 of 1 pod had the gauge scraped.' });
  expect(gauge('bad').status).toBe('waived');
});
