import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Recording } from '../../timeline/timeline.ts';
import { Api, kubernetes } from '../api/api.ts';
import { watchNamespace } from './cluster-watcher.ts';

const event = (uid) => ({ metadata: { uid, resourceVersion: '1' }, involvedObject: {} });

/** Observes a server on which the first watch of `resource` expires, and an event comes meanwhile. */
async function expire(resource) {
  let [expired, watches] = [false, 0];
  const server = createServer(({ url }, reply) => {
    const isOwn = url.includes(`/${resource}?`);
    if (!url.includes('watch=true')) {
      const items = url.includes('/events?') ? (expired ? ['a', 'b'] : ['a']).map(event) : [];
      return reply.end(JSON.stringify({ items, metadata: { resourceVersion: '1' } }));
    }
    if (!isOwn || ++watches > 1) return reply.flushHeaders();
    expired = true;
    reply.end(`${JSON.stringify({ type: 'ERROR', object: { code: 410 } })}\n`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const over = new AbortController();
  onTestFinished(() => (over.abort(), server.close().closeAllConnections()));
  const config = new (await kubernetes()).KubeConfig();
  config.loadFromClusterAndUser(
    { name: 'a', server: `http://127.0.0.1:${server.address().port}`, skipTLSVerify: true },
    { name: 'b' },
  );
  const [recording, seen] = [new Recording(), []];
  const listener = { recording, services: [], event: ({ metadata }) => seen.push(metadata.uid) };
  await watchNamespace({ api: new Api(config) }, 'shop', [listener], over.signal);
  await vi.waitUntil(() => watches === 2, 30_000);
  return { seen, gaps: recording.all('gap').map(({ reason }) => reason) };
}

test('an expired watch of pods is a gap', async () => {
  expect((await expire('pods')).gaps).toEqual([expect.stringContaining('watch of pods expired')]);
});

test('an expired watch of events loses none, and repeats none', async () => {
  expect(await expire('events')).toEqual({ seen: ['a', 'b'], gaps: [] });
});
