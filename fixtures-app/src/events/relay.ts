import { ProduceAcks, Producer, stringSerializers } from '@platformatic/kafka';
import type { Pool } from 'pg';
import { inTransaction } from '../postgres/transaction.ts';
import { repeat } from '../repeat.ts';
import { budgetSeconds } from '../shutdown/budget.ts';
import type { Phase } from '../shutdown/phases.ts';
import { clientOptions, type OrderPlaced, topic } from './topic.ts';

/** Small, so that the last round fits the shutdown budget. */
const batchSize = 20;
const idleMs = 100;

// `skip locked` lets every replica relay at once, each with a batch of its own.
const takeBatch = `
  with batch as materialized (select position from outbox order by position limit $1 for update skip locked)
  delete from outbox where position in (select position from batch)
  returning event_id, order_id`;

/** Publishes the outbox. Its phase lets the round under way end; what is left waits for another replica. */
export function startRelay(pool: Pool, brokers: string[]): Phase {
  const producer = new Producer({ ...clientOptions(brokers), acks: ProduceAcks.ALL, serializers: stringSerializers });

  // The deletion commits only after Kafka has the events. A kill in between sends them twice, and never loses them.
  const stopRounds = repeat('relay', () =>
    inTransaction(pool, async (client) => {
      const { rows } = await client.query<OrderPlaced>(takeBatch, [batchSize]);
      const messages = rows.map((event) => ({ topic, key: event.order_id, value: JSON.stringify(event) }));
      if (messages.length > 0) await producer.send({ messages });
      return messages.length === batchSize ? 0 : idleMs;
    }),
  );

  async function stop() {
    await stopRounds();
    await producer.close();
  }
  return { name: 'relay', budgetSeconds: budgetSeconds.relay, stop };
}
