import { addAbortSignal } from 'node:stream';
import { Consumer, type Message, stringDeserializers } from '@platformatic/kafka';
import type { Pool } from 'pg';
import { log } from '../log.ts';
import { repeat } from '../repeat.ts';
import { budgetSeconds } from '../shutdown/budget.ts';
import type { Phase } from '../shutdown/phases.ts';
import { clientOptions, ensureTopic, topic } from './topic.ts';

type TextMessage = Message<string, string, string, string>;

const batchSize = 100;

// Kafka delivers at least once, so an event_id that was seen before changes nothing.
const applyBatch = `
  insert into deliveries (event_id, order_id)
  select event_id, order_id from json_to_recordset($1) as (event_id uuid, order_id text) order by event_id
  on conflict (event_id) do nothing`;

/** Applies events. Its phase lets the batch under way end and commit, and then leaves the group. */
export function startConsumer(pool: Pool, brokers: string[]): Phase {
  const stop = repeat('consumer', async (stopping) => {
    // Each attempt joins afresh, and so resumes from the last commit: a batch that failed is read again.
    await ensureTopic(brokers);
    if (!stopping.aborted) await consume(pool, brokers, stopping);
    return 0;
  });
  return { name: 'consumer', budgetSeconds: budgetSeconds.consumer, stop };
}

async function consume(pool: Pool, brokers: string[], stopping: AbortSignal): Promise<void> {
  const consumer = new Consumer({
    ...clientOptions(brokers),
    groupId: 'order-service',
    deserializers: stringDeserializers,
    autocommit: false,
    // The least that a broker allows by default. A killed member's partitions wait this long.
    sessionTimeout: 6000,
    rebalanceTimeout: 8000,
    heartbeatInterval: 500,
    maxWaitTime: 500,
  });
  const broken = new AbortController();
  consumer.on('error', (err) => broken.abort(err));

  try {
    const stream = await consumer.consume({ topics: [topic], mode: 'committed', fallbackMode: 'earliest' });
    // An abort ends the wait for the next batch, and leaves the one in hand alone.
    for await (const first of addAbortSignal(AbortSignal.any([stopping, broken.signal]), stream)) {
      const batch = [first];
      while (batch.length < batchSize && stream.readableLength > 0) batch.push(stream.read() as TextMessage);
      await pool.query(applyBatch, [`[${batch.map(({ value }) => value).join()}]`]);
      await commit(consumer, batch);
    }
  } catch (err) {
    if (!stopping.aborted) throw broken.signal.reason ?? err;
  } finally {
    // Leaving hands the partitions over at once, instead of after the session's timeout.
    await consumer.close(true);
  }
}

async function commit(consumer: Consumer<string, string, string, string>, batch: TextMessage[]): Promise<void> {
  const lastOfEachPartition = new Map(batch.map((message) => [message.partition, message])).values();
  const offsets = Array.from(lastOfEachPartition, ({ partition, offset, leaderEpoch }) => {
    return { topic, partition, offset: offset + 1n, leaderEpoch };
  });
  // A rebalance can refuse a commit. The next owner then reads the batch again, which does no harm.
  await consumer.commit({ offsets }).catch((err: unknown) => log.warn({ error: String(err) }, 'commit failed'));
}
