import { median } from '../harness/src/support/numbers.ts';
import { atMost, type Row } from './row.ts';
import { sound, timeCli, timeRun, times } from './runs.ts';

export async function benchVerify(): Promise<Row[]> {
  await timeRun(['verify', ...sound]);
  const runs = await times(3, () => timeRun(['verify', ...sound]));
  return [atMost('verify on a warm cluster, less its faults', median(runs.map(({ overhead }) => overhead)), 5)];
}

export async function benchCertify(): Promise<Row[]> {
  return [atMost('certify of the sample', (await timeRun(['certify'])).seconds, 180)];
}

export async function benchCold(): Promise<Row[]> {
  const runs = await times(3, () => timeRun(['verify', ...sound], { NO502_CLUSTER: 'absent' }));
  const own = { env: { NO502_CLUSTER: `no502-run-${process.pid}-cold` } };
  return [
    atMost('verify with no cluster yet, less its faults', median(runs.map(({ overhead }) => overhead)), 25),
    atMost('cluster up', await timeCli(['cluster', 'up'], own), 20),
    atMost('cleanup', await timeCli(['cleanup'], own), 2),
    atMost('cluster down', await timeCli(['cluster', 'down'], own), 5),
  ];
}
