import { expect, test } from 'vitest';
import { freePort } from '../testing/ports.ts';
import { startService } from '../testing/service.ts';

test.for(['SIGTERM', 'SIGINT'])('%s fails readiness, drains, publishes the duration and exits 0', async (signal) => {
  const service = await startService();
  const report = service.request('/reports/sales');
  expect(await service.status('/health/ready')).toBe(200);
  expect(await service.scrape()).not.toContain('app_shutdown');

  service.child.kill(signal);
  expect(await service.logged('shutdown started')).toMatchObject({ signal });
  service.child.kill(signal);
  expect(await Promise.all([service.status('/health/ready'), service.status('/health/live')])).toEqual([503, 200]);
  expect(await report).toEqual({ status: 200, body: { orders: 0 } });

  const { duration_s } = await service.logged('shutdown complete');
  expect(await service.scrape()).toContain(`\napp_shutdown_duration_seconds ${duration_s}\n`);
  expect(await service.exitCode).toBe(0);
});

test('exits when nothing scrapes it', async () => {
  const service = await startService();
  service.child.kill('SIGTERM');
  expect(await service.exitCode).toBe(0);
});

test('stays alive and not ready while its servers cannot be reached, and still stops cleanly', async () => {
  const service = await startService('src/main.ts', {
    DATABASE_URL: `postgres://orders@127.0.0.1:${await freePort()}/orders`,
    KAFKA_BROKERS: `127.0.0.1:${await freePort()}`,
  });
  await Promise.all(['database check failed', 'relay failed', 'consumer failed'].map(service.logged));
  expect(await service.status('/health/ready')).toBe(503);
  expect(await service.status('/health/live')).toBe(200);
  expect(await service.order()).toMatchObject({ status: 503 });
  await service.stop();
});
