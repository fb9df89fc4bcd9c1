import { Admin, findErrorBy } from '@platformatic/kafka';

export const topic = 'orders';

/** A message's value, as JSON. */
export interface OrderPlaced {
  event_id: string;
  order_id: string;
}

export const clientOptions = (bootstrapBrokers: string[]) => ({
  clientId: 'order-service',
  bootstrapBrokers,
  // Few and quick, so that a round ends within its shutdown budget. The workers try again by themselves.
  retries: 3,
  retryDelay: 250,
  connectTimeout: 1000,
});

export async function ensureTopic(brokers: string[]): Promise<void> {
  const admin = new Admin(clientOptions(brokers));
  try {
    await admin.createTopics({ topics: [topic], partitions: 3, replicas: -1 });
  } catch (err) {
    // Every replica asks, and the broker lets one win.
    if (!(err instanceof Error && findErrorBy(err, 'apiId', 'TOPIC_ALREADY_EXISTS'))) throw err;
  } finally {
    await admin.close();
  }
}
