import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, vi } from 'vitest';

/** Waits for a condition, with a deadline. */
export const until = (condition) => vi.waitUntil(condition, { timeout: 40_000, interval: 50 });

/** Runs an entry point as a process on free ports, for as long as the current test lasts. */
export async function startService(entry = 'src/main.ts', env = {}) {
  const child = spawn(process.execPath, [join(import.meta.dirname, '..', entry)], {
    env: { PORT: '0', METRICS_PORT: '0', APP_VERSION: '2.1.0', ...env },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exitCode = once(child, 'close').then(([code]) => code);
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await exitCode;
  });

  const logs = [];
  createInterface(child.stdout).on('line', (line) => logs.push(JSON.parse(line)));
  const logged = (message) => until(() => logs.find(({ msg }) => msg === message));
  const { port, metrics_port } = await logged('listening');

  async function request(path, init?) {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, init);
    return { status: response.status, body: await response.json() };
  }
  const status = async (path) => (await request(path)).status;

  return {
    child,
    exitCode,
    logs,
    logged,
    request,
    status,
    get: async (path) => (await request(path)).body,
    ready: () => until(async () => (await status('/health/ready')) === 200),
    order: (key?) =>
      request('/orders', { method: 'POST', body: '{"sku":"A-1"}', headers: key ? { 'idempotency-key': key } : {} }),
    scrape: async () => (await fetch(`http://127.0.0.1:${metrics_port}/metrics`)).text(),
    /** Sends SIGTERM, and returns the metrics that the shutdown ends with. */
    async stop() {
      child.kill('SIGTERM');
      await logged('shutdown complete');
      const metrics = await this.scrape();
      expect(await exitCode).toBe(0);
      return metrics;
    },
  };
}
