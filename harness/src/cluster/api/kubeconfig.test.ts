import { delimiter, join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { folderWith } from '../../manifests/testing/folder.ts';
import { Api } from './api.ts';
import { loadContext } from './kubeconfig.ts';
import { proxyFor } from './proxy.ts';
import { serverAnswering } from './testing/server.ts';

afterEach(() => void vi.unstubAllEnvs());

const configOf = (cluster, user) =>
  JSON.stringify({
    contexts: [{ name: 'test', context: { cluster: 'c', user: 'u' } }],
    clusters: [{ name: 'c', cluster }],
    users: [{ name: 'u', user }],
  });

function load(files, listed = Object.keys(files), name = 'test') {
  const folder = folderWith(files);
  vi.stubEnv('KUBECONFIG', listed.map((file) => join(folder, file)).join(delimiter));
  return loadContext(name);
}

/** The credentials of two calls. */
async function sentAs(user, files = {}) {
  const { cluster, requests } = await serverAnswering([200]);
  const api = new Api(await load({ config: configOf(cluster, user), ...files }, ['config']), undefined, 0);
  await Promise.all([api.get('/version'), api.get('/version')]);
  return requests.map(({ headers }) => headers.authorization);
}

const plugin = (script) => ({ exec: { command: process.execPath, args: ['-e', script] } });

test('a missing file is passed over, and the first of one name wins', async () => {
  const files = {
    a: configOf({ server: 'https://127.0.0.1:1' }, {}),
    b: configOf({ server: 'https://127.0.0.1:2' }, {}),
  };
  expect((await load(files, ['gone', 'a', 'b'])).getCurrentCluster().server).toBe('https://127.0.0.1:1');
});

test('an unknown context lists the known ones', async () => {
  await expect(load({ a: configOf({}, {}) }, ['a'], 'prod')).rejects.toThrow('no context "prod". It has: test.');
});

test('tokenFile is read beside the kubeconfig', async () => {
  expect(await sentAs({ tokenFile: 'token' }, { token: 'abc\n' })).toEqual(['Bearer abc', 'Bearer abc']);
});

test('a login plugin runs once, and is told whether it may prompt', async () => {
  const token = '`${JSON.parse(process.env.KUBERNETES_EXEC_INFO).spec.interactive}-${process.pid}`';
  const [first, second] = await sentAs(plugin(`console.log(JSON.stringify({ status: { token: ${token} } }))`));
  expect([first, second]).toEqual([expect.stringMatching(/^Bearer false-\d+$/), first]);
});

test('what a failing plugin printed stays out of the error', async () => {
  await expect(sentAs(plugin('console.log("half a token"); process.exit(3)'))).rejects.toThrow(
    /^The login of u failed: \S+ exited with 3.$/,
  );
});

test.for([
  ['https://api.example.test', '', true],
  ['https://api.example.test', '.example.test', false],
  ['https://10.1.2.3:6443', 'other.test, 10.0.0.0/8', false],
  ['https://11.1.2.3:6443', '10.0.0.0/8', true],
  ['https://127.0.0.1:6443', '', false],
])('%s with NO_PROXY="%s" has a proxy: %s', async ([server, direct, isProxied]) => {
  for (const name of ['npm_config_https_proxy', 'npm_config_no_proxy', 'https_proxy', 'no_proxy']) vi.stubEnv(name, '');
  vi.stubEnv('HTTPS_PROXY', 'http://127.0.0.1:3128').stubEnv('NO_PROXY', direct);
  const proxy = isProxied ? 'http://127.0.0.1:3128' : undefined;
  expect(proxyFor(server)).toBe(proxy);
  expect((await load({ a: configOf({ server }, {}) })).getCurrentCluster().proxyUrl).toBe(proxy);
});
