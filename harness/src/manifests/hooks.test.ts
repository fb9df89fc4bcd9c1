import { expect, test } from 'vitest';
import { hookSeconds, hookSleepSeconds } from './hooks.ts';

const exec = (...command) => ({ exec: { command } });
const sh = (script) => exec('/bin/sh', '-c', script);

test.each([
  [undefined, 0, 0],
  [{ sleep: { seconds: 7 } }, 7, 7],
  [exec('sleep', '10'), 10, 10],
  [exec('/bin/busybox', 'sleep', '1m', '0.5s'), 60.5, 60.5],
  [exec('bash', '-ec', '# wait\n/bin/sleep "10"\n'), 10, 10],
  [sh('sleep 2 && exec sleep 3'), 5, 5],
  [sh('sleep ${WAIT}'), 12, 12],
  [sh('sleep $OTHER'), undefined, 0],
  [sh('echo "a; sleep 9" > /proc/1/fd/1 2>&1; sleep 10; nginx -s quit'), undefined, 10],
  [sh('sleep 5; while pgrep app; do\n sleep 1\n done'), undefined, 5],
  [sh('sleep 10 &'), undefined, 0],
  [sh('drain || sleep 10'), undefined, 0],
  [exec('/drain'), undefined, 0],
  [{ httpGet: { port: 80 } }, undefined, 0],
])('the hook %j takes %s s, and at least %s s', (preStop, exactly, atLeast) => {
  const container = { name: 'app', env: [{ name: 'WAIT', value: '12' }], lifecycle: { preStop } };
  expect([hookSeconds(container), hookSleepSeconds(container)]).toEqual([exactly, atLeast]);
});
