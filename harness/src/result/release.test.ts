import { expect, test } from 'vitest';
import { Timeline } from '../timeline/timeline.ts';
import { judge } from './judge.ts';
import { answered, lagging, refused, story } from './testing/story.ts';

/** A run in which the pods a and b are of the old version, and c of the new. */
function upgraded(run, from = 'old.yaml') {
  const versioned = (entry) =>
    entry.kind === 'pod'
      ? { ...entry, version: entry.pod === 'c' ? 'new' : 'old' }
      : entry.kind === 'settings'
        ? { ...entry, from }
        : entry;
  return judge(new Timeline(run.entries().map(versioned)));
}
const stoppingNew = (run, closes = 25_000) => run.start('c', 1000).stop({ pod: 'c', at: 20_000, closes });
const sound = () => stoppingNew(story({ service: 'web' }).stop().drains());

test('when only the old pods fail, this deploy will lose requests and the next will not', () => {
  const { causes, pods } = upgraded(stoppingNew(lagging()));
  expect(causes).toMatchObject([{ id: 'routing-lag', fix: expect.stringContaining('the next will not') }]);
  expect(pods.map(({ version }) => version)).toEqual(['old', 'new']);
});

test('that is not said when the new pod fails too, or was never stopped', () => {
  for (const run of [stoppingNew(lagging(), 20_100), lagging()])
    expect(upgraded(run).causes[0].fix).toContain('preStop');
});

test('an upgrade passes only once a pod of the new version has stopped', () => {
  expect([upgraded(story().stop().drains()).verdict, upgraded(sound()).verdict]).toEqual(['inconclusive', 'pass']);
});

test.for([
  [
    { object: 'Service web', how: 'changed', fields: ['spec.ports[0].targetPort'] },
    refused,
    'set targetPort to the name',
  ],
  [{ object: 'Job migrate', how: 'hook' }, answered(500), 'only add what the new ones need'],
  [{ object: 'Deployment search', how: 'removed' }, answered(502), 'keep Deployment search'],
  [{ object: 'ConfigMap web', how: 'changed', fields: ['data.url'] }, answered(500), 'an object with a new name'],
])('errors of old pods after %j are a release gap', ([change, failure, fix]) => {
  const failing = (at) =>
    upgraded(
      sound()
        .add('released', 500, change)
        .fail(at, { ...failure, pod: 'b' }),
    ).causes[0];
  expect(failing([600, 900])).toMatchObject({ id: 'release-gap', fix: expect.stringContaining(fix) });
  expect(failing(100).id).toBe('unexplained');
});

test.for([
  ['before the old pods stop', 'release-gap', 5000],
  ['just after they have stopped', 'no-capacity', 0],
])('an empty Service whose selector is switched %s is %s', ([, cause, stopsAt]) => {
  const run = story({ service: 'web' })
    .list('a', 20, false)
    .list('b', 20, false)
    .add('released', stopsAt ? 10 : 1500, { object: 'Service web', how: 'changed', fields: ['spec.selector.colour'] })
    .stop({ at: stopsAt })
    .stop({ pod: 'b', at: stopsAt })
    .start('c', 600)
    .fail([3100, 4000], { error: 'no-endpoint', pod: undefined });
  expect(run.cause().id).toBe(cause);
});

test('a pod with no hook is not taken for a gap in its Service', () => {
  const change = { object: 'Service web', how: 'changed', fields: ['spec.ports'] };
  expect(upgraded(lagging({ service: 'web' }).add('released', 0, change)).causes.map(({ id }) => id)).toEqual([
    'routing-lag',
  ]);
});

test.for([
  [
    'failed',
    story().stop().drains().add('commandFailed', 9000, { reason: 'The command helm exited with 1.' }),
    'inconclusive',
  ],
  ['stopped no pod', story(), 'inconclusive'],
  ['failed, and lost requests', lagging().add('commandFailed', 9000, { reason: '' }), 'fail'],
  ['stopped a pod soundly', story().stop().drains(), 'pass'],
])('a command that %s', ([, run, verdict]) => {
  expect(run.without('fault').add('fault', 0, { name: 'command helm', type: 'command' }).judge().verdict).toBe(verdict);
});

test.for([
  [{ rate: 10, restMs: 1500 }, false],
  [{ rate: 10, restMs: 20 }, true],
])('with jobs of %j, their drain is untested: %s', ([jobs, isUntested]) => {
  const run = story({ hasService: false })
    .stop()
    .add('ledger', 65_000, { acknowledged: 99, lost: [], repeated: [], jobs });
  expect(run.judge().coverage.untested.some(({ id }) => id === 'work')).toBe(isUntested);
});
