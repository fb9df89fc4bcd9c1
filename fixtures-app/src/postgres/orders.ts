import type { Pool } from 'pg';
import type { Delivery, Order, OrderStore } from '../orders/store.ts';

// One statement is one transaction: there is no order without its event, and no event without its order.
const placeOrder = `
  with placed as (insert into orders (sku, key) values ($1, $2) on conflict do nothing returning id, sku, key),
       announced as (insert into outbox (order_id) select id from placed)
  select * from placed`;

const deliveriesOfKey = `
  select event_id as "eventId", order_id as "orderId"
  from deliveries join orders on orders.id = order_id
  where key = $1`;

export function postgresStore(pool: Pool): OrderStore {
  const select = async (clause: string, value: unknown) =>
    (await pool.query<Order>(`select id, sku, key from orders ${clause}`, [value])).rows;

  return {
    async add({ sku, key }) {
      const [placed] = (await pool.query<Order>(placeOrder, [sku, key])).rows;
      if (placed) return { order: placed, created: true };
      // A statement of its own, whose snapshot includes the order that won a race for the key.
      const [first] = await select('where key = $1', key);
      if (!first) throw new Error('The order that holds the key has vanished.');
      return { order: first, created: false };
    },
    get: async (id) => (await select('where id = $1', id))[0],
    withKey: (key) => select('where key = $1', key),
    latest: (count) => select('order by position desc limit $1', count),
    count: async () => Number((await pool.query<{ count: string }>('select count(*) from orders')).rows[0]?.count),
    deliveries: async (key) => (await pool.query<Delivery>(deliveriesOfKey, [key])).rows,
  };
}
