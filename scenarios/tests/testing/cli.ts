import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterAll } from 'vitest';

export const bin = join(import.meta.dirname, '../../../harness/bin/no502.js');

const root = mkdtempSync(join(tmpdir(), 'no502-test-'));
afterAll(() => rmSync(root, { recursive: true }));

/** A new folder, which goes when the test file ends. */
export const scratch = () => mkdtempSync(join(root, 'each-'));

/** Starts the CLI with --json. `reached(step)` resolves when its progress names that step. */
export function start(args, options = {}) {
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  const child = execa('node', [bin, ...args.toSpliced(end, 0, '--json')], {
    reject: false,
    stdin: 'ignore',
    // After SIGTERM it waits for its namespace to go, which takes Kubernetes over 5 s.
    forceKillAfterDelay: false,
    ...options,
  });
  let said = '';
  child.stderr.on('data', (chunk) => (said += chunk));
  const done = child.then(({ exitCode, stdout, stderr }) => {
    const json = stdout ? JSON.parse(stdout) : undefined;
    return { exitCode, stderr, json, scenario: json?.scenarios?.[0] };
  });
  const reached = (step) =>
    new Promise((resolve, reject) => {
      const look = () => new RegExp(`\\d s .*: ${step}`).test(said) && resolve();
      child.stderr.on('data', look);
      look();
      void done.then(() => reject(new Error(`no502 ended before "${step}":\n${said}`)));
    });
  return { done, reached, kill: (signal) => child.kill(signal) };
}

export const no502 = (args, options) => start(args, options).done;

export const causesOf = ({ scenario }) => scenario.causes.map(({ id }) => id);
