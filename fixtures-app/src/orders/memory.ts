import { randomUUID } from 'node:crypto';
import type { Order, OrderStore } from './store.ts';

/** Keeps the newest `capacity` orders of this process. */
export function memoryStore(capacity = 10_000): OrderStore {
  const ring: Order[] = [];
  const byId = new Map<string, Order>();
  const byKey = new Map<string | null, Order>();
  let added = 0;

  return {
    async add({ sku, key }) {
      const first = byKey.get(key);
      if (first) return { order: first, created: false };

      const slot = added++ % capacity;
      const oldest = ring[slot];
      if (oldest) {
        byId.delete(oldest.id);
        byKey.delete(oldest.key);
      }
      const order = { id: randomUUID(), sku, key };
      ring[slot] = order;
      byId.set(order.id, order);
      if (key !== null) byKey.set(key, order);
      return { order, created: true };
    },
    get: async (id) => byId.get(id),
    withKey: async (key) => [byKey.get(key) ?? []].flat(),
    latest: async (count) =>
      Array.from({ length: Math.min(count, ring.length) }, (_, age) => ring[(added - 1 - age) % capacity]!),
    count: async () => added,
    deliveries: async () => [],
  };
}
