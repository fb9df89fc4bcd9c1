import { Pool } from 'pg';
import type { Backend } from '../backend.ts';
import { log } from '../log.ts';
import { repeat } from '../repeat.ts';
import { budgetSeconds } from '../shutdown/budget.ts';
import { postgresStore } from './orders.ts';
import { schema } from './schema.ts';

const checkEveryMs = 500;

export function openDatabase(connectionString: string, schemaSql = schema): Backend & { pool: Pool } {
  const pool = new Pool({
    connectionString,
    max: 8,
    connectionTimeoutMillis: 5000,
    query_timeout: 5000,
    // A killed pod may never close its socket, and its relay's row locks would outlive it.
    idle_in_transaction_session_timeout: 8000,
  });
  // An error event with no listener ends the process. The pool reports idle connections, and a query its own.
  pool.on('error', (err) => log.warn({ error: String(err) }, 'database connection lost'));
  pool.on('connect', (client) => client.on('error', () => {}));

  // Checked in the background, so that a readiness probe never waits on the database.
  let available = false;
  const stopChecking = repeat('database check', async () => {
    try {
      // Asked every time, because the database may come back empty.
      const { rowCount } = await pool.query(`select where to_regclass('orders') is null`);
      if (rowCount) await pool.query(schemaSql);
      available = true;
      return checkEveryMs;
    } catch (err) {
      available = false;
      throw err;
    }
  });

  async function close() {
    await stopChecking();
    await pool.end();
  }

  return {
    pool,
    orders: postgresStore(pool),
    isAvailable: () => available,
    workers: [],
    resources: [{ name: 'pool', budgetSeconds: budgetSeconds.pool, stop: close }],
  };
}
