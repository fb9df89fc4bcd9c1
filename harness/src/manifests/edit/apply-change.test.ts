import { expect, test } from 'vitest';
import { manifestsOf, workload } from '../testing/objects.ts';
import { applyChanges } from './apply-change.ts';

function changed(container, change) {
  const manifests = manifestsOf(workload({ container }));
  return applyChanges([{ container: 'app', ...change }], manifests[0], manifests)[0].object.spec.template.spec
    .containers[0];
}

const exec = (...command) => ({ exec: { command } });
const sleep = (seconds) => ({ sleep: { seconds } });

test.for([
  [undefined, sleep(10)],
  [sleep(30), sleep(30)],
  [exec('sleep', '2'), exec('sleep', '10')],
  [exec('sh', '-c', 'sleep 2 && nginx -s quit'), exec('sh', '-c', 'sleep 10 && nginx -s quit')],
  [exec('sh', '-c', 'nginx -s quit; sleep 20'), exec('sh', '-c', 'sleep 10; nginx -s quit; sleep 20')],
  [exec('nginx', '-s', 'quit'), exec('/bin/sh', '-c', 'sleep 10; exec "$@"', 'sh', 'nginx', '-s', 'quit')],
  [{ httpGet: { path: '/drain', port: 80 } }, { httpGet: { path: '/drain', port: 80 } }],
])('a sleep of 10 s turns the hook %j into %j', ([before, after]) => {
  const postStart = exec('true');
  expect(changed({ lifecycle: { postStart, preStop: before } }, { type: 'sleep', seconds: 10 }).lifecycle).toEqual({
    postStart,
    preStop: after,
  });
});

test.for([
  ['migrate && node a.js', 'migrate && exec node a.js'],
  ['node migrate.js; node a.js', 'node migrate.js; exec node a.js'],
  ['node a.js | tee log', 'node a.js | tee log'],
  ['node a.js & wait', 'node a.js & wait'],
  ['while true; do sleep 1; node a.js; done', 'while true; do sleep 1; node a.js; done'],
])('exec turns "%s" into "%s"', ([before, after]) => {
  expect(changed({ command: ['sh', '-c'], args: [before] }, { type: 'exec', programs: ['node'] }).args).toEqual([
    after,
  ]);
});

test.for([
  [
    ['--wait', '2', '--port', '2'],
    ['--wait', '25', '--port', '2'],
  ],
  [['serve --wait=2'], ['serve --wait=25']],
  [
    ['--wait', '90'],
    ['--wait', '90'],
  ],
])('a flag is raised from %j to %j', ([before, after]) => {
  expect(changed({ args: before }, { type: 'flag', flag: '--wait', seconds: 25 }).args).toEqual(after);
});
