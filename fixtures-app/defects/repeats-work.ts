// Deliberately broken: the shutdown writes the latest orders again to be safe, and their keys are not unique.
import { config } from '../src/config.ts';
import type { NewOrder } from '../src/orders/store.ts';
import { openDatabase } from '../src/postgres/database.ts';
import { schema } from '../src/postgres/schema.ts';
import { serve } from '../src/serve.ts';

const journalSize = 20;
const withoutUniqueKeys = `${schema}
  alter table orders drop constraint if exists orders_key_key;
  create index if not exists orders_key on orders (key);`;

await serve(async () => {
  const backend = openDatabase(config.databaseUrl, withoutUniqueKeys);
  let journal: NewOrder[] = [];

  function add(order: NewOrder) {
    if (order.key !== null) journal = [...journal, order].slice(-journalSize);
    return backend.orders.add(order);
  }
  async function replay() {
    for (const order of journal) await backend.orders.add(order);
  }

  return {
    ...backend,
    orders: { ...backend.orders, add },
    resources: [{ name: 'replay', budgetSeconds: 2, stop: replay }, ...backend.resources],
  };
});
process.exit(0);
