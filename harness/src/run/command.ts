import { mkdtempDisposable, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { execa } from 'execa';
import type { ApplicationContext } from './context.ts';

/** On no502's own cluster, kubectl and helm must find that cluster, and never the user's current context. */
async function ownKubeconfig({ cluster, prepared }: ApplicationContext, folder: string): Promise<string> {
  const config = JSON.parse(cluster.api.config.exportConfig()) as { contexts: { context: { namespace?: string } }[] };
  for (const { context } of config.contexts) context.namespace = prepared.namespace;
  const file = join(folder, 'kubeconfig');
  await writeFile(file, JSON.stringify(config), { mode: 0o600 });
  return file;
}

/** Runs the user's command to its end, whatever becomes of the run meanwhile: half a deploy is worse than an unjudged one. */
export async function runCommand(application: ApplicationContext, [program = '', ...args]: string[]): Promise<void> {
  const { cluster, prepared, runs, interrupt } = application;
  await using scratch = await mkdtempDisposable(join(tmpdir(), 'no502-'));
  const env = {
    NO502_NAMESPACE: prepared.namespace,
    ...(cluster.own && { KUBECONFIG: await ownKubeconfig(application, scratch.path) }),
  };
  interrupt.throwIfAborted();
  const child = execa(program, args, {
    env,
    stdin: 'inherit',
    stdout: 2,
    stderr: 'inherit',
    reject: false,
    forceKillAfterDelay: false,
  });
  function passOn(): void {
    const { signal = 'SIGTERM' } = interrupt.reason as { signal?: NodeJS.Signals };
    // A terminal has already sent its Ctrl-C to both, and some tools take a second one as "give up".
    if (signal !== 'SIGINT' || !process.stdin.isTTY) child.kill(signal);
  }
  interrupt.addEventListener('abort', passOn);
  const { failed, exitCode, signal, code } = await child.finally(() => interrupt.removeEventListener('abort', passOn));
  const how =
    exitCode === undefined
      ? signal
        ? `was ended by ${signal}`
        : `could not be started (${code})`
      : `exited with ${exitCode}`;
  if (failed)
    for (const { timeline } of runs)
      timeline.record('commandFailed', { reason: `The command ${basename(program)} ${how}.` });
}
