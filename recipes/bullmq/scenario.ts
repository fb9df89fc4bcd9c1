import { Queue } from 'bullmq';
import { Redis } from 'ioredis';
import { defineScenario, type Tunnel } from 'no502';

let clients: { redis: Redis; queue: Queue } | undefined;

function connect({ host, port }: Tunnel) {
  const redis = clients?.redis ?? new Redis({ host, port });
  return (clients ??= { redis, queue: new Queue('mail', { connection: redis }) });
}

export default defineScenario({
  name: 'bullmq',
  target: { manifests: ['k8s.yaml'] },
  ledger: {
    service: 'valkey',
    write: (key, tunnel) => connect(tunnel).queue.add('mail', { key }),
    read: async (key, _get, tunnel) => Number(await connect(tunnel).redis.get(`sent:${key}`)),
    close: () => clients?.redis.disconnect(),
    within: '5s',
  },
});
