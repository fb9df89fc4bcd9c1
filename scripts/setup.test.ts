import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { folderWith } from '../harness/src/manifests/testing/folder.ts';

const functions = readFileSync(join(import.meta.dirname, 'setup'), 'utf8').split('\nhas_node || ')[0];

/** Whether one of the script's tests holds on a machine that has only these programs. */
async function holds(name, programs, env = {}) {
  const folder = folderWith(
    Object.fromEntries(Object.entries(programs).map(([each, text]) => [each, `#!/bin/sh\n${String(text)}`])),
  );
  for (const file of readdirSync(folder)) chmodSync(join(folder, file), 0o755);
  // Root and Linux are taken as given.
  const script = `${functions.replace('$OSTYPE == linux* && $EUID == 0', '1')}\nPATH=$HOME\n${name}`;
  const options = {
    env: { PATH: process.env.PATH, HOME: folder, LAB_HOME: join(folder, 'lab'), ...env },
    extendEnv: false,
    reject: false,
  };
  return (await execa('bash', ['-c', script], options)).exitCode === 0;
}

test.for([
  ['v22.20.0', false],
  ['v24.3.0', false],
  ['v24.4.0', true],
  ['v25.0.0', true],
])('Node %s will do: %s', async ([version, expected]) => {
  expect(await holds('has_node', { node: `echo ${version}` })).toBe(expected);
});

test.for([
  [['apt-get', 'micromamba'], {}, true],
  [['apt-get'], {}, false],
  [['micromamba'], {}, false],
  [['apt-get', 'micromamba', 'dockerd'], {}, false],
  [['apt-get', 'micromamba'], { DOCKER_HOST: 'unix:///elsewhere.sock' }, false],
])('with %j and %j, the lab may be built: %s', async ([programs, env, expected]) => {
  expect(await holds('can_use_lab', Object.fromEntries(programs.map((name) => [name, ''])), env)).toBe(expected);
});
