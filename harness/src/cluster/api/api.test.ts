import { KubeConfig } from '@kubernetes/client-node';
import { expect, test } from 'vitest';
import { Api, ignoring } from './api.ts';
import { serverAnswering } from './testing/server.ts';

async function apiAnswering(answers, patienceMs?) {
  const { requests, cluster } = await serverAnswering(...answers);
  const config = new KubeConfig();
  config.loadFromClusterAndUser({ name: 'c', server: cluster.server, skipTLSVerify: true }, { name: 'u' });
  return { requests, api: new Api(config, undefined, patienceMs) };
}

test.for([
  ['throttling', [429]],
  ['an error of the server', [500]],
  ['a conflict over a quota', [409, { reason: 'Conflict' }]],
])('a creation outlasts %s', async ([, answer]) => {
  const { api } = await apiAnswering([answer, answer, [201, { made: true }]]);
  expect(await api.create('/pods', {}).catch(ignoring(409))).toEqual({ made: true });
});

test.for([
  ['an object that exists', '/pods', [409, { reason: 'AlreadyExists' }]],
  ['the refusal of a disruption budget', '/pods/web/eviction', [429]],
  ['a missing permission', '/pods', [403]],
])('%s is an answer, and is not tried again', async ([, path, answer]) => {
  const { api, requests } = await apiAnswering([answer, [201]]);
  await expect(api.create(path, {})).rejects.toMatchObject({ status: answer[0] });
  expect(requests).toHaveLength(1);
});

test('a server that goes on failing is given up', async () => {
  const { api } = await apiAnswering([[503, { message: 'etcd is down' }]], 200);
  await expect(api.get('/pods')).rejects.toThrow(/keeps failing: etcd is down/);
});

test('writes name no502 as their field manager', async () => {
  const { api, requests } = await apiAnswering([[200]]);
  await api.patch('/deployments/web', {});
  expect(requests[0].headers['user-agent']).toMatch(/^no502\//);
});
