import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { reportOf, urlOf, type Load, type Tool } from './tool.ts';

/** On one thread Go's scheduler does not spin, and both programs need less CPU for each request. */
const env = { GOMAXPROCS: '1' };

const k6Script = (load: Load): string => `
import http from 'k6/http';
export const options = ${JSON.stringify({
  discardResponseBodies: true,
  noConnectionReuse: load.connections === 'new',
  systemTags: ['status'],
  scenarios: {
    load: { executor: 'constant-arrival-rate', rate: load.rate, duration: `${load.seconds}s`, preAllocatedVUs: 50 },
  },
})};
export default function () {
  const { status } = http.get('${urlOf(load)}');
  if (status !== 200) console.log(status);
}
export const handleSummary = ({ metrics }) => ({ stdout: String(metrics.http_reqs.values.count) });
`;

export const k6 =
  (program: string): Tool =>
  (load) => {
    const run = execa({
      env,
      input: k6Script(load),
    })`${program} run --quiet --no-usage-report --address= --log-format=raw -`;
    const report = run.then(({ stdout, stderr }) => ({
      accounted: Number(stdout),
      failedWith: new Set(stderr.split('\n').map(Number)),
    }));
    return { pid: run.pid!, report };
  };

/** Only the attack is measured. Summing its results is a second process, which runs afterwards. */
export const vegeta =
  (program: string, folder: string): Tool =>
  (load) => {
    const results = join(folder, 'vegeta.bin');
    const flags = [`-rate=${load.rate}`, `-duration=${load.seconds}s`, `-keepalive=${load.connections !== 'new'}`];
    const run = execa({
      env,
      input: `GET ${urlOf(load)}\n`,
    })`${program} attack ${flags} -max-body=0 -output=${results}`;
    const report = run.then(async () => {
      const { stdout } = await execa`${program} report -type=json ${results}`;
      return reportOf(Object.entries((JSON.parse(stdout) as { status_codes: Record<string, number> }).status_codes));
    });
    return { pid: run.pid!, report };
  };

export const autocannon: Tool = (load) => {
  const program = fileURLToPath(import.meta.resolve('autocannon'));
  const run = execa`${process.execPath} ${program} --json --overallRate ${load.rate} --duration ${load.seconds} ${urlOf(load)}`;
  const report = run.then(({ stdout }) => {
    const { statusCodeStats } = JSON.parse(stdout) as { statusCodeStats: Record<string, { count: number }> };
    return reportOf(Object.entries(statusCodeStats).map(([status, { count }]) => [status, count]));
  });
  return { pid: run.pid!, report };
};
