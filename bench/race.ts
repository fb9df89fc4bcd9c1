import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { median } from '../harness/src/support/numbers.ts';
import { findOrInstall } from './peers/install.ts';
import type { Row } from './row.ts';
import { eightServices, onNode, scratch, sound, timeCli, timeRun, times, untilIdle, write } from './runs.ts';

const load = `import http from 'k6/http';
  export const options = { scenarios: { load: { executor: 'constant-arrival-rate', rate: 300, duration: '10m', preAllocatedVUs: 100, gracefulStop: '0s' } } };
  export default () => void http.get(__ENV.URL);`;

/** What a team would write by hand: k6 at 300 a second around the same two faults, with no fixed wait. */
const script = `
  set -e; namespace=by-hand-$$; k="kubectl --namespace $namespace"; pods() { $k get pods --output=name; }
  start=$(date +%s.%N)
  kubectl create namespace $namespace; $k apply --filename=-; $k rollout status deployment/web
  ip=$($k get service web --output='jsonpath={.spec.clusterIP}')
  until timeout 0.2 bash -c "</dev/tcp/$ip/80"; do :; done 2>/dev/null
  URL=http://$ip/task /k6 run --quiet --no-usage-report --address= --log-output=none /load.js >/dev/null &
  old=$(pods); $k rollout restart deployment/web; $k rollout status deployment/web; $k wait --for=delete $old
  $k delete $(pods | head -1); $k rollout status deployment/web
  kill -TERM $!; wait $! || true
  end=$(date +%s.%N); kubectl delete namespace $namespace; echo $start $end`;

/** It runs and is timed on the node, so neither `docker exec` nor its clean-up counts against it. */
async function timeScript(text: string): Promise<number> {
  const [start = 0, end = 0] =
    (await onNode(['bash', '-c', script], text)).split('\n').at(-1)?.split(' ').map(Number) ?? [];
  return end - start;
}

const ratio = (what: string, ours: number, other: number, most: number): Row => ({
  what,
  measured: `${(ours / other).toFixed(2)} times (${ours.toFixed(1)} s, ${other.toFixed(1)} s)`,
  target: `at most ${most} times`,
  holds: ours / other <= most,
});

/** Medians of three, in turn. */
async function race(file: string, flags: string[]): Promise<[ours: number, byHand: number]> {
  const pairs = await times(3, async () => {
    const ours = await timeCli(['verify', file, ...sound.slice(1), '--out', join(scratch, 'race'), ...flags]);
    await untilIdle();
    return { ours, byHand: await timeScript(readFileSync(file, 'utf8')) };
  });
  return [median(pairs.map(({ ours }) => ours)), median(pairs.map(({ byHand }) => byHand))];
}

/** The time to a verdict, beside a script of k6 and kubectl. */
export async function benchRace(): Promise<Row[]> {
  const { stdout: k6 } = await execa('which', [await findOrInstall('k6')]);
  await execa('docker', ['cp', '--follow-link', k6, `${process.env.NO502_CLUSTER}-control-plane:/k6`]);
  await onNode(['sh', '-c', 'cat >/load.js'], load);
  await timeRun(['verify', ...sound]);
  await untilIdle();

  const [one, byHand] = await race('scenarios/cases/sound-node.yaml', []);
  const rows = [ratio('verify of a sound workload, against k6 and kubectl', one, byHand, 0.7)];
  for (const name of ['no-prestop', 'exits-on-signal'])
    rows.push(
      ratio(
        `verify --fail-fast of ${name}, against the same`,
        ...(await race(`scenarios/cases/${name}.yaml`, ['--fail-fast'])),
        0.5,
      ),
    );

  const file = write('eight-services.yaml', eightServices);
  const eights = await times(
    3,
    async () => (await untilIdle(), (await timeRun(['verify', file, ...sound.slice(1)])).seconds),
  );
  return [
    ...rows,
    ratio('verify of eight sound services, against one', median(eights), one, 2.5),
    ratio("The same, against eight times the script's time", median(eights), byHand * 8, 0.25),
  ];
}
