import { Client } from 'pg';
import { beforeAll, describe, expect, test } from 'vitest';
import { freePort } from '../testing/ports.ts';
import { databaseUrl, startKafka, startPostgres } from '../testing/servers.ts';
import { startService, until } from '../testing/service.ts';

async function readyService(env) {
  const service = await startService('src/main.ts', env);
  await service.ready();
  return service;
}

async function placeOrders(service, prefix) {
  const keys = Array.from({ length: 50 }, (_, index) => `${prefix}-${index}`);
  const replies = await Promise.all(keys.map((key) => service.order(key)));
  expect(replies.map(({ status }) => status)).toEqual(keys.map(() => 201));
  return keys;
}

async function expectDeliveredOnce(service, keys) {
  for (const key of keys) {
    const deliveries = await until(() => service.get(`/deliveries/${key}`).then((found) => found[0] && found));
    expect(deliveries).toHaveLength(1);
  }
}

describe('with Postgres and Kafka', () => {
  let env;
  beforeAll(async () => {
    const [postgresPort, kafkaPort] = await Promise.all([freePort(), freePort()]);
    const containers = await Promise.all([startPostgres(postgresPort), startKafka(kafkaPort)]);
    env = { DATABASE_URL: databaseUrl(postgresPort), KAFKA_BROKERS: `127.0.0.1:${kafkaPort}` };
    return () => Promise.all(containers.map((container) => container.stop()));
  });

  test('three replicas start together, one stops and one is killed, and each order is applied once', async () => {
    const replicas = await Promise.all([env, env, env].map(readyService));
    const [stopped, killed, survivor] = replicas;
    expect(replicas.flatMap(({ logs }) => logs.filter(({ msg }) => msg === 'database check failed'))).toEqual([]);

    const race = await Promise.all(replicas.map((replica) => replica.order('shared')));
    expect(race.filter(({ status }) => status === 201)).toHaveLength(1);
    expect(new Set(race.map(({ body }) => body.id))).toEqual(new Set([expect.any(String)]));
    await expectDeliveredOnce(survivor, ['shared', ...(await placeOrders(survivor, 'steady'))]);

    const beforeStop = await placeOrders(stopped, 'stopped');
    const phases = (await stopped.stop()).match(/(?<=phase=")\w+/g);
    expect(phases).toEqual(['consumer', 'relay', 'http', 'pool']);
    expect(stopped.logs.filter(({ phase, level }) => phase && level !== 'info')).toEqual([]);

    const beforeKill = await placeOrders(killed, 'killed');
    killed.child.kill('SIGKILL');
    await expectDeliveredOnce(survivor, [...beforeStop, ...beforeKill, ...(await placeOrders(survivor, 'after'))]);
    await survivor.stop();
  });

  test('an event that is published twice is applied once', async () => {
    const service = await readyService(env);
    const { body: order } = await service.order('twice');
    await expectDeliveredOnce(service, ['twice']);

    // The second event has the same order and so the same partition: once it is applied, the repeat has been read.
    const [{ eventId }] = await service.get('/deliveries/twice');
    const laterId = crypto.randomUUID();
    const database = new Client(env.DATABASE_URL);
    await database.connect();
    for (const id of [eventId, laterId]) {
      await database.query('insert into outbox (event_id, order_id) values ($1, $2)', [id, order.id]);
    }
    await database.end();

    const applied = async () => (await service.get('/deliveries/twice')).map((delivery) => delivery.eventId);
    await until(async () => (await applied()).includes(laterId));
    expect(await applied()).toHaveLength(2);
    await service.stop();
  });

  test('readiness follows a database that goes away and comes back empty', async () => {
    const port = await freePort();
    await using first = await startPostgres(port);
    const service = await readyService({ ...env, DATABASE_URL: databaseUrl(port) });
    await placeOrders(service, 'before');

    await first.stop();
    await until(async () => (await service.status('/health/ready')) === 503);
    expect(await service.status('/health/live')).toBe(200);
    expect(await service.order('during')).toMatchObject({ status: 503 });

    await using _second = await startPostgres(port);
    await service.ready();
    await expectDeliveredOnce(service, await placeOrders(service, 'resumed'));
    expect(await service.get('/orders')).toHaveLength(10);
    await service.stop();
  });
});
