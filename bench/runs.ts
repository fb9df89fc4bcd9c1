import { mkdtempSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa, type Options } from 'execa';
import type { Result } from 'no502';

export const scratch = mkdtempSync(join(tmpdir(), 'no502-bench-'));
export const bin = 'harness/bin/no502.js';
export const sound = ['scenarios/cases/sound-node.yaml', '--path', '/task', '--lag', '3s'];

export const manifests = readFileSync(sound[0]!, 'utf8');
/** The same as a scenario. */
export const scenario = { target: { manifests: sound.slice(0, 1) }, traffic: [{ path: '/task' }], lag: '3s' };

export async function times<T>(count: number, measure: () => Promise<T>): Promise<T[]> {
  const results: T[] = [];
  while (results.length < count) results.push(await measure());
  return results;
}

/** Seconds that the CLI takes as a whole process, to a pass or to a failure of its input. */
export async function timeCli(args: string[], env: Options['env'] = {}): Promise<number> {
  const { exitCode, stderr, durationMs } = await execa('node', [bin, ...args], { env, reject: false });
  if (exitCode !== 0 && exitCode !== 1) throw new Error(`no502 ${args.join(' ')} ended with ${exitCode}: ${stderr}`);
  return durationMs / 1000;
}

/** A run that must pass: its whole time, and that less its faults. */
export async function timeRun([command, ...args]: string[], env: Options['env'] = {}) {
  const { stdout, durationMs } = await execa(
    'node',
    [bin, command!, '--json', '--out', join(scratch, 'run'), ...args],
    { env },
  );
  const { faults } = (JSON.parse(stdout) as Result).scenarios[0]!.seconds;
  return { faults, seconds: durationMs / 1000, overhead: durationMs / 1000 - faults };
}

export const onNode = async (command: string[], input = ''): Promise<string> =>
  (
    await execa(
      'docker',
      [
        'exec',
        '-i',
        '-e',
        'KUBECONFIG=/etc/kubernetes/admin.conf',
        `${process.env.NO502_CLUSTER}-control-plane`,
        ...command,
      ],
      { input },
    )
  ).stdout;
