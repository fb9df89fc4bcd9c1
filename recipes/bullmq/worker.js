import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'bullmq';
import { Redis } from 'ioredis';

const connection = new Redis({ host: 'valkey', maxRetriesPerRequest: null });

async function send({ data }) {
  await sleep(500);
  await connection.incr(`sent:${data.key}`);
}

const worker = new Worker('mail', send, { connection, concurrency: 20 });

// close() takes no more jobs, and waits for those under way.
process.on('SIGTERM', () => void worker.close().then(() => process.exit(0)));
