// Deliberately broken: acknowledges an order from a buffer, and the shutdown drops the buffer.
import { randomUUID } from 'node:crypto';
import { openBackend } from '../src/open-backend.ts';
import { log } from '../src/log.ts';
import type { NewOrder, OrderStore } from '../src/orders/store.ts';
import { serve } from '../src/serve.ts';

const bufferSize = 20;
/** Longer than the preStop hook, in which a pod gets no traffic. Pods that stay do write everything in the end. */
const quietMs = 15_000;

function writeBehind(store: OrderStore): OrderStore {
  const buffer: NewOrder[] = [];
  function flushDownTo(size: number) {
    for (const order of buffer.splice(0, buffer.length - size)) {
      store.add(order).catch((err: unknown) => log.error({ err }, 'write failed'));
    }
  }
  const quiet = setTimeout(() => flushDownTo(0), quietMs);

  return {
    ...store,
    async add(order) {
      // Only orders with a key can be missed, so others must not push them out.
      if (order.key === null) return store.add(order);
      buffer.push(order);
      flushDownTo(bufferSize);
      quiet.refresh();
      return { order: { id: randomUUID(), ...order }, created: true };
    },
  };
}

await serve(async () => {
  const backend = await openBackend();
  return { ...backend, orders: writeBehind(backend.orders) };
});
process.exit(0);
