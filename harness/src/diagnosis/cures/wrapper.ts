import type { Facts } from '../../analysis/facts.ts';
import type { Ending } from '../../analysis/shutdowns.ts';
import type { Step } from './cure.ts';
import { processesOf, stackOf } from './processes.ts';

export interface Wrapper {
  /** A sentence of evidence. */
  seen: string;
  steps: Step[];
  /** It exits with an error of its own when the signal ends its child. */
  isPackageManager?: true;
}

export const npmGotSignal = /^npm (error|ERR!) signal/;

const thenDrain = 'The server then gets SIGTERM itself, and must drain on it.';

/** What kept the signal from the server, or ended before it, and how to do without. */
export function wrapperOf({ spec: { name: container }, exit }: Ending, facts: Facts): Wrapper | undefined {
  const processes = processesOf(container, facts);
  const { server, shell, hasWorkers } = processes ?? {};
  const logs = facts.timeline.all('log').filter((log) => log.container === container);
  const packageManager = processes?.packageManager ?? (logs.some(({ line }) => npmGotSignal.test(line)) && 'npm');
  // One that exits with 0 has waited for a server that did.
  if (packageManager && exit?.code !== 0) {
    const lost = `${packageManager}'s pre scripts, and variables that the start script sets, no longer apply then.`;
    return {
      seen: `The server runs under ${packageManager}, which does not let it shut down.`,
      isPackageManager: true,
      steps: server?.start
        ? [
            `Start the server itself, and not ${packageManager}. ${lost}`,
            { type: 'fields', container, fields: { ...server.start, args: [] } },
            thenDrain,
          ]
        : [
            `Start the server itself in the container's command, as in [node, server.js], and not ${packageManager}. ${lost}`,
            thenDrain,
          ],
    };
  }
  if (shell && server && !packageManager) {
    return {
      seen: `The server runs under the shell ${shell}.`,
      steps: [{ type: 'exec', container, programs: server.programs }, thenDrain],
    };
  }
  const workers = hasWorkers && stackOf(container, facts)?.workers;
  return workers
    ? {
        seen: 'The server has worker processes, which end with their primary.',
        steps: [
          'Have the primary pass the signal on, and wait for its workers, each of which must drain on SIGTERM.',
          workers,
        ],
      }
    : undefined;
}
