import type { Backend } from './backend.ts';
import { config } from './config.ts';
import { api } from './http/api.ts';
import { listen } from './http/server.ts';
import { log } from './log.ts';
import { serveMetrics } from './metrics.ts';
import { budgetSeconds } from './shutdown/budget.ts';
import { runPhases } from './shutdown/phases.ts';
import { stopSignal } from './shutdown/signal.ts';

/** Serves until SIGTERM or SIGINT, and resolves when the shutdown is complete. */
export async function serve(openBackend: () => Promise<Backend>): Promise<void> {
  // The one state that readiness and `Connection: close` both follow. It cannot turn back.
  const stopping = stopSignal();
  const backend = await openBackend();
  const isReady = () => !stopping.aborted && backend.isAvailable();

  const metrics = await serveMetrics(config.metricsPort);
  const http = await listen(config.port, api(backend.orders, isReady), stopping);
  log.info({ version: config.version, port: http.port, metrics_port: metrics.port }, 'listening');

  if (!stopping.aborted) await new Promise((resolve) => stopping.addEventListener('abort', resolve));
  log.info({ signal: stopping.reason }, 'shutdown started');
  const durations = await runPhases([
    ...backend.workers,
    { name: 'http', budgetSeconds: budgetSeconds.http, stop: http.drain },
    ...backend.resources,
  ]);
  log.info({ duration_s: durations.totalSeconds }, 'shutdown complete');
  await metrics.publishShutdown(durations, budgetSeconds.scrape);
}
