import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { Gauge, Registry } from 'prom-client';
import { config } from './config.ts';
import type { Durations } from './shutdown/phases.ts';

export interface MetricsServer {
  port: number;
  /** Adds the shutdown's gauges, and resolves when they have been scraped once or the wait is over. */
  publishShutdown(durations: Durations, waitSeconds: number): Promise<void>;
}

/** Serves /metrics on a port of its own, which outlives the API's: a shutdown's duration is known only after it. */
export async function serveMetrics(port: number): Promise<MetricsServer> {
  const registry = new Registry();
  const gauge = (name: string, help: string, labelNames: string[] = []) =>
    new Gauge({ name, help, labelNames, registers: [registry] });
  gauge('app_info', 'The running version.', ['version']).set({ version: config.version }, 1);

  let onScraped = () => {};
  const server = createServer((request, response) => {
    if (request.url !== '/metrics') return void response.writeHead(404).end();
    // Bound now, so that a scrape that began before the gauges were set does not count.
    response.once('finish', onScraped);
    void registry.metrics().then((text) => response.setHeader('content-type', registry.contentType).end(text));
  });
  await once(server.listen(port), 'listening');

  return {
    port: (server.address() as AddressInfo).port,
    async publishShutdown({ totalSeconds, phaseSeconds }, waitSeconds) {
      // Registered only now: a gauge starts at 0, which would read as an instant shutdown.
      gauge('app_shutdown_duration_seconds', 'From the stop signal to the end of the last phase.').set(totalSeconds);
      const phases = gauge('app_shutdown_phase_duration_seconds', 'Each phase of the shutdown.', ['phase']);
      for (const [phase, seconds] of phaseSeconds) phases.set({ phase }, seconds);

      const scraped = new Promise<void>((resolve) => (onScraped = resolve));
      await Promise.race([scraped, sleep(waitSeconds * 1000)]);
    },
  };
}
