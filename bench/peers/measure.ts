import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { outageLengthsMs, planOutages } from './outages.ts';
import { startServer } from './server.ts';
import type { Load, Tool } from './tool.ts';

/** Left out for every tool: it covers start-up, first connections and compilation. */
const warmUpMs = 3000;
const windowMs = 5000;

/** User and system time of all of a process's threads, which Linux counts in hundredths of a second. */
function cpuSeconds(pid: number): number {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1)!.split(' ');
  return (Number(fields[11]) + Number(fields[12])) / 100;
}

/** The requests that reached the server in a window, less the share that the tool never reported, over its CPU time. */
export async function requestsPerCpuSecond(tool: Tool, load: Pick<Load, 'rate' | 'connections'>): Promise<number> {
  using server = await startServer();
  const { pid, report } = tool({ ...load, port: server.port, seconds: (warmUpMs + windowMs) / 1000 + 1 });
  async function inWindow(): Promise<number> {
    await server.reached;
    await sleep(warmUpMs);
    const [requests, seconds] = [server.requests(), cpuSeconds(pid)];
    await sleep(windowMs);
    return (server.requests() - requests) / (cpuSeconds(pid) - seconds);
  }
  const [perSecond, { accounted }] = await Promise.all([inWindow(), report]);
  return perSecond * Math.min(1, accounted / server.requests());
}

/** The share of outages that the tool reported a failure for, by their length in ms. */
export async function sharesNoticed(
  tool: Tool,
  load: Pick<Load, 'rate' | 'connections'>,
): Promise<Map<number, number>> {
  const outages = planOutages(502, warmUpMs);
  using server = await startServer(outages);
  const seconds = Math.ceil(outages.at(-1)!.fromMs / 1000 + 0.5);
  const { failedWith } = await tool({ ...load, port: server.port, seconds }).report;
  return new Map(
    outageLengthsMs.map((ms) => {
      const own = outages.filter(({ lengthMs }) => lengthMs === ms);
      return [ms, own.filter(({ status }) => failedWith.has(status)).length / own.length];
    }),
  );
}
