import { median } from '../harness/src/support/numbers.ts';
import { atMost, type Row } from './row.ts';
import { manifests, onNode, sound, timeCli, timeRun, times } from './runs.ts';

/** The same two faults by hand, with no load, timed on the node so that `docker exec` does not count. */
async function timeKubectl(): Promise<number> {
  const script = `
    set -e; k="kubectl --namespace by-hand"; pods() { $k get pods --output=name; }
    kubectl create namespace by-hand; $k apply --filename=-; $k rollout status deployment/web
    old=$(pods); start=$(date +%s.%N)
    $k rollout restart deployment/web; $k rollout status deployment/web; $k wait --for=delete $old
    $k delete $(pods | head -1); $k rollout status deployment/web
    end=$(date +%s.%N); kubectl delete namespace by-hand; echo $start $end`;
  const [start, end] = (await onNode(['sh', '-c', script], manifests)).split('\n').at(-1)!.split(' ').map(Number);
  return end! - start!;
}

export async function benchVerify(): Promise<Row[]> {
  await timeRun(['verify', ...sound]);
  const pairs = await times(3, async () => ({
    ours: await timeRun(['verify', ...sound]),
    byHand: await timeKubectl(),
  }));
  const [ours, byHand] = [median(pairs.map((pair) => pair.ours.faults)), median(pairs.map((pair) => pair.byHand))];
  return [
    atMost('verify on a warm cluster, less its faults', median(pairs.map((pair) => pair.ours.overhead)), 5),
    {
      what: 'The faults, against kubectl',
      measured: `${(ours / byHand).toFixed(2)} times (${ours.toFixed(1)} s, ${byHand.toFixed(1)} s)`,
      target: 'at most 1.1 times',
      holds: ours / byHand <= 1.1,
    },
  ];
}

export async function benchCold(): Promise<Row[]> {
  const runs = await times(3, () => timeRun(['verify', ...sound], { NO502_CLUSTER: 'absent' }));
  const own = { NO502_CLUSTER: `no502-run-${process.pid}-cold` };
  return [
    atMost('verify with no cluster yet, less its faults', median(runs.map(({ overhead }) => overhead)), 25),
    atMost('cluster up', await timeCli(['cluster', 'up'], own), 20),
    atMost('cleanup', await timeCli(['cleanup'], own), 2),
    atMost('cluster down', await timeCli(['cluster', 'down'], own), 5),
  ];
}
