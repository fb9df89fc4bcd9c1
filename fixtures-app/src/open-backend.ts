import type { Backend } from './backend.ts';
import { config } from './config.ts';
import { memoryStore } from './orders/memory.ts';

/** Waits for no server: a pod that starts during an outage stays alive, and turns ready when it can. */
export async function openBackend(): Promise<Backend> {
  const { databaseUrl, kafkaBrokers } = config;
  if (!databaseUrl) {
    if (kafkaBrokers.length > 0) throw new Error('KAFKA_BROKERS needs DATABASE_URL, which holds the outbox.');
    return { orders: memoryStore(), isAvailable: () => true, workers: [], resources: [] };
  }

  // The clients take longer to load than all the rest, so each is imported only when it is used.
  const { openDatabase } = await import('./postgres/database.ts');
  const { pool, ...backend } = openDatabase(databaseUrl);
  if (kafkaBrokers.length === 0) return backend;

  const { startConsumer } = await import('./events/consumer.ts');
  const { startRelay } = await import('./events/relay.ts');
  return { ...backend, workers: [startConsumer(pool, kafkaBrokers), startRelay(pool, kafkaBrokers)] };
}
