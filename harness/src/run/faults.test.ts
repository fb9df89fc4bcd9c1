import { expect, test } from 'vitest';
import { Recording } from '../timeline/timeline.ts';
import { applyFaults } from './faults.ts';
import { Stuck } from './halt.ts';

/** Workloads that have no Service, and one pod each that has long been ready, so that every fault settles at once. */
function application(faults, names = ['a', 'b']) {
  const lifetime = new AbortController().signal;
  const runs = names.map((name) => {
    const [timeline, halted] = [new Recording(), new AbortController()];
    timeline.listen(({ kind }) => kind === 'halt' && halted.abort());
    timeline.record('pod', { pod: name, name, ready: true, containers: [] }, -10_000);
    const workload = { name, settledReplicas: async () => 1, pods: async () => [{ metadata: { uid: name } }] };
    const prepared = { name, label: name, initial: {}, target: {}, takes: [], scenario: { readyTimeout: 1000 } };
    return { prepared, workload, timeline, members: {}, cluster: {}, signal: halted.signal, lifetime };
  });
  return { runs, prepared: { scenario: { faults, repeat: 1 } }, report() {} };
}

async function applied(...faults) {
  const acted = [];
  const noting = (fault) => ({
    ...fault,
    run: async (context) => (acted.push(`${fault.name} ${context.workload.name}`), fault.run?.(context)),
  });
  const given = application(faults.map(noting));
  await applyFaults(given);
  return { acted, timelines: given.runs.map(({ timeline }) => timeline) };
}

test('a fault acts on every workload, on those that it names, or once, and each timeline knows of it', async () => {
  const { acted, timelines } = await applied(
    { name: 'all' },
    { name: 'named', workloads: ['b'] },
    { name: 'once', runs: 'once' },
  );
  expect(acted).toEqual(['all a', 'all b', 'named b', 'once a']);
  expect(timelines.map((each) => each.all('fault').map(({ elsewhere }) => elsewhere === true))).toEqual([
    [false, true, false],
    [false, false, false],
  ]);
});

test('a workload that is stuck gets no more faults, and the others go on', async () => {
  const sticks = ({ workload }) => (workload.name === 'a' ? Promise.reject(new Stuck('It is stuck.')) : undefined);
  const { acted, timelines } = await applied({ name: 'first', run: sticks }, { name: 'second' });
  expect([acted, timelines.map((each) => each.last('halt')?.why)]).toEqual([
    ['first a', 'first b', 'second b'],
    ['stuck', undefined],
  ]);
});

test('a series applies each of its steps to all', async () => {
  const { timelines } = await applied({
    name: 'series',
    isSeries: true,
    run: ({ apply }) => apply({ name: 'step', run() {} }),
  });
  expect(timelines.map((each) => each.all('fault').map(({ name }) => name))).toEqual([['step'], ['step']]);
});

test('an error in the user’s own fault is bad input', async () => {
  await expect(applied({ name: 'mine', run: () => JSON.parse('{') })).rejects.toMatchObject({ name: 'InputError' });
});
