import fastify from 'fastify';

const app = fastify();
for (const path of ['/', '/ready']) app.get(path, async () => 'hello\n');
await app.listen({ host: '0.0.0.0', port: 8080 });

process.on('SIGTERM', async () => {
  if (process.env.ON_STOP === 'exit') process.exit(0);
  await app.close();
});
