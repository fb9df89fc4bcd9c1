import { expect, test } from 'vitest';
import { freePort } from '../testing/ports.ts';
import { databaseUrl, startPostgres } from '../testing/servers.ts';
import { startService } from '../testing/service.ts';

test.for([
  ['src/main.ts', 1],
  ['defects/loses-work.ts', 0],
  ['defects/repeats-work.ts', 2],
])('after a graceful stop of %s, its last order is stored %i times', async ([entry, times]) => {
  const port = await freePort();
  await using _postgres = await startPostgres(port);
  const [stopped, survivor] = await Promise.all(
    [entry, entry].map((file) => startService(file, { DATABASE_URL: databaseUrl(port) })),
  );
  await Promise.all([stopped.ready(), survivor.ready()]);

  expect(await stopped.order('last')).toMatchObject({ status: 201 });
  await stopped.stop();
  expect(await survivor.get('/orders?key=last')).toHaveLength(times);
});
