import { exitCodes } from './exit-codes.ts';

/** Runs a command that has things to clean up: a signal aborts it, and the exit code is the signal's. */
export async function interruptible(command: (signal: AbortSignal) => Promise<number>): Promise<number> {
  const controller = new AbortController();
  let code: number | undefined;
  // npm and the terminal may both pass the same Ctrl-C on, so a second one cannot mean "stop cleaning up".
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(name, () => {
      if (code === undefined) process.stderr.write('\nno502: interrupted; cleaning up\n');
      code ??= name === 'SIGINT' ? exitCodes.SIGINT : exitCodes.SIGTERM;
      controller.abort(Object.assign(new Error('The run was interrupted.'), { signal: name }));
    });
  }
  try {
    const own = await command(controller.signal);
    // A clean-up that failed matters more than the signal that began it.
    return own === exitCodes.environment ? own : (code ?? own);
  } catch (error) {
    if (code === undefined) throw error;
    return code;
  }
}

/** For work that leaves nothing behind and may wait for ever, such as reading stdin. */
export function orInterrupt<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  const { promise, reject } = Promise.withResolvers<never>();
  signal.addEventListener('abort', reject);
  return Promise.race([work, promise]);
}
