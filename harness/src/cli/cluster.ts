import { contextCluster, warmCluster, warmName } from '../cluster/provision/cluster.ts';
import { examine } from '../commands/doctor.ts';
import { deleteKindCluster } from '../cluster/provision/kind.ts';
import { removeAbandonedContainers, removeLeftovers } from '../cluster/deploy/leftovers.ts';
import { table } from '../report/layout.ts';
import { warmUpCluster } from '../run/warm.ts';
import { exitCodes } from './exit-codes.ts';
import { wholeNumber, type Flags } from './flags.ts';
import { interruptible } from './interrupt.ts';
import { print } from './output.ts';

export const upCommand = (flags: Flags): Promise<number> =>
  interruptible(async (signal) => {
    const created = await warmUpCluster(wholeNumber('--nodes', flags.nodes ?? '1'), signal);
    print(
      flags,
      { cluster: warmName(), created },
      () =>
        `The cluster ${warmName()} is ${created ? '' : 'already '}up. Runs share it until \`no502 cluster down\`.\n`,
    );
    return exitCodes.pass;
  });

export async function downCommand(flags: Flags): Promise<number> {
  const removed = await deleteKindCluster(warmName());
  print(flags, { cluster: warmName(), removed }, () =>
    removed ? `The cluster ${warmName()} is removed.\n` : 'There is no warm cluster.\n',
  );
  return exitCodes.pass;
}

export async function cleanupCommand(flags: Flags & { all?: boolean }): Promise<number> {
  const { signal } = new AbortController();
  const removed = flags.context ? [] : await removeAbandonedContainers();
  const cluster = flags.context ? await contextCluster(flags.context, signal) : await warmCluster(signal);
  if (cluster) removed.push(...(await removeLeftovers(cluster.api, flags)));
  print(flags, { removed }, () => removed.map((what) => `Removed ${what}.\n`).join('') || 'Nothing was left behind.\n');
  return exitCodes.pass;
}

export async function doctorCommand(flags: Flags): Promise<number> {
  const checks = await examine();
  const marks = { ok: '✓', optional: '-', missing: '✗' };
  print(
    flags,
    { checks },
    () => `${table(checks.map(({ status, name, detail }) => [`${marks[status]} ${name}`, detail])).join('\n')}\n`,
  );
  return checks.some(({ status }) => status === 'missing') ? exitCodes.environment : exitCodes.pass;
}
