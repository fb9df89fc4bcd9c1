import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { execa, type Options } from 'execa';
import type { Result } from 'no502';

export const scratch = mkdtempSync(join(tmpdir(), 'no502-bench-'));
export const bin = resolve('harness/bin/no502.js');
export const sound = ['scenarios/cases/sound-node.yaml', '--path', '/task', '--lag', '3s'];

export const manifests = readFileSync(sound[0]!, 'utf8');
/** The same as a scenario. */
export const scenario = { target: { manifests: sound.slice(0, 1) }, traffic: [{ path: '/task' }], lag: '3s' };
export const eightServices = Array.from({ length: 8 }, (_, index) =>
  manifests.replaceAll(': web', `: web-${index}`),
).join('\n---\n');

/** Writes a scratch file, and gives its path. */
export function write(name: string, text: string | Buffer): string {
  const file = join(scratch, name);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
  return file;
}

export async function times<T>(count: number, measure: () => Promise<T>): Promise<T[]> {
  const results: T[] = [];
  while (results.length < count) results.push(await measure());
  return results;
}

/** Seconds that the CLI takes as a whole process, to a pass or to a failure of its input. */
export async function timeCli(args: string[], options: Pick<Options, 'env' | 'cwd'> = {}): Promise<number> {
  const { exitCode, stderr, durationMs } = await execa('node', [bin, ...args], { ...options, reject: false });
  if (exitCode !== 0 && exitCode !== 1) throw new Error(`no502 ${args.join(' ')} ended with ${exitCode}: ${stderr}`);
  return durationMs / 1000;
}

/** A run through the CLI: its scenarios, and the seconds of the whole process. */
export async function runCli([command, ...args]: string[], options: Pick<Options, 'env' | 'reject'>) {
  const { stdout, durationMs } = await execa(
    'node',
    [bin, command!, '--json', '--out', join(scratch, 'run'), ...args],
    options,
  );
  return { scenarios: (JSON.parse(stdout) as Result).scenarios, seconds: durationMs / 1000 };
}

/** A run that must pass: its whole time, and that less its faults. */
export async function timeRun(args: string[], env: Options['env'] = {}) {
  const { scenarios, seconds } = await runCli(args, { env });
  const { faults } = scenarios[0]!.seconds;
  return { faults, seconds, overhead: seconds - faults };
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

/** The namespace of the run before is still being removed for a while. */
export const untilIdle = (): Promise<string> =>
  onNode(['sh', '-c', 'while kubectl get namespaces | grep -q Terminating; do sleep 0.5; done']);
