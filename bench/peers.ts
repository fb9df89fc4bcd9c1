import { bareSocket } from './peers/bare-socket.ts';
import { findOrInstall } from './peers/install.ts';
import { requestsPerCpuSecond, sharesNoticed } from './peers/measure.ts';
import { no502 } from './peers/no502.ts';
import { autocannon, k6, vegeta } from './peers/others.ts';
import { outageLengthsMs } from './peers/outages.ts';
import type { Tool } from './peers/tool.ts';
import type { Row } from './row.ts';
import { scratch } from './runs.ts';

/** no502 first, and then its peers. */
type Tools = Record<string, Tool>;

const cpuLoads = [
  { connections: 'kept', rate: 5000 },
  { connections: 'kept', rate: 10_000 },
  { connections: 'new', rate: 2000 },
] as const;

const outageLoads = [
  { connections: 'mixed', rate: 300, fromMs: 20, share: 1, target: 'every one from 20 ms' },
  { connections: 'kept', rate: 2000, fromMs: 1, share: 0.95, target: '95% from 1 ms' },
] as const;

const whole = (count: number): string => Math.round(count).toLocaleString('en');

/** One after another, so that no tool takes CPU from the next. */
async function inTurn<T>(tools: Tools, measure: (tool: Tool) => Promise<T>): Promise<[name: string, result: T][]> {
  const results: [string, T][] = [];
  for (const [name, tool] of Object.entries(tools)) results.push([name, await measure(tool)]);
  return results;
}

async function cpuRow(tools: Tools, load: (typeof cpuLoads)[number]): Promise<Row> {
  const results = await inTurn(tools, (tool) => requestsPerCpuSecond(tool, load));
  const [own, ...others] = results.map(([, perSecond]) => perSecond);
  const times = own! / Math.max(...others);
  if (load.connections === 'new') results.push(['a bare Node socket', await requestsPerCpuSecond(bareSocket, load)]);
  return {
    what: `Accounted requests for each second of CPU, at ${whole(load.rate)} a second on ${load.connections} connections`,
    measured: `${results.map(([name, perSecond]) => `${name} ${whole(perSecond)}`).join('; ')} (${times.toFixed(2)} times)`,
    target: 'twice the better peer',
    holds: times >= 2,
  };
}

async function outageRow(tools: Tools, load: (typeof outageLoads)[number]): Promise<Row> {
  const results = await inTurn(tools, (tool) => sharesNoticed(tool, load));
  const percentages = (shares: Map<number, number>): string =>
    [...shares.values()].map((share) => `${whole(share * 100)}%`).join(', ');
  return {
    what: `Outages of ${outageLengthsMs.join(', ')} ms noticed, at ${whole(load.rate)} a second`,
    measured: results.map(([name, shares]) => `${name} ${percentages(shares)}`).join('; '),
    target: load.target,
    holds: [...results[0]![1]].every(([ms, share]) => ms < load.fromMs || share >= load.share),
  };
}

/** Measures the agent beside k6, vegeta and autocannon, on loopback. It takes about three and a half minutes, and needs Linux. */
export async function benchPeers(): Promise<Row[]> {
  const tools = {
    no502: no502(scratch),
    k6: k6(await findOrInstall('k6')),
    vegeta: vegeta(await findOrInstall('vegeta'), scratch),
  };
  const rows: Row[] = [];
  for (const load of cpuLoads) rows.push(await cpuRow(tools, load));
  for (const load of outageLoads) rows.push(await outageRow({ ...tools, autocannon }, load));
  return rows;
}
