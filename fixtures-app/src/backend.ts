import { config } from './config.ts';
import { memoryStore } from './orders/memory.ts';
import type { OrderStore } from './orders/store.ts';
import type { Phase } from './shutdown/phases.ts';

/** All that stands behind the HTTP API. */
export interface Backend {
  orders: OrderStore;
  isAvailable: () => boolean;
  /** Stopped before HTTP drains. */
  workers: Phase[];
  /** Closed last, when no worker or request needs them. */
  resources: Phase[];
}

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
