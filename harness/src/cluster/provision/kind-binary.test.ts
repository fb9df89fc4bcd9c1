import { hash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import { folderWith } from '../../manifests/testing/folder.ts';
import { download } from './kind-binary.ts';

const server = createServer(({ url }, response) => response.writeHead(url === '/kind' ? 200 : 404).end('binary'));
await once(server.listen(0, '127.0.0.1'), 'listening');
afterAll(() => server[Symbol.asyncDispose]());
const placement = `http://127.0.0.1:${server.address().port}`;
const checksum = hash('sha256', 'binary');

test('a download with the right checksum becomes a program', async () => {
  const path = join(folderWith({}), 'cache', 'kind');
  await download(`${placement}/kind`, checksum, path);
  expect([readFileSync(path, 'utf8'), statSync(path).mode & 0o100]).toEqual(['binary', 0o100]);
});

test.for([
  ['its checksum is wrong', '/kind', hash('sha256', 'another')],
  ['HTTP 404', '/gone', checksum],
  ['no pinned release', '/kind', undefined],
])('nothing is kept after "%s"', async ([reason, path, sha256]) => {
  const folder = folderWith({});
  await expect(download(placement + path, sha256, join(folder, 'kind'))).rejects.toMatchObject({
    name: 'SetupError',
    message: expect.stringContaining(reason),
  });
  expect(readdirSync(folder)).toEqual([]);
});

test('the download goes through HTTPS_PROXY', async () => {
  const asked = [];
  server.once('connect', ({ url }, socket) => (asked.push(url), socket.end('HTTP/1.1 403 Forbidden\r\n\r\n')));
  vi.stubEnv('https_proxy', placement).stubEnv('no_proxy', 'other.test');
  onTestFinished(() => void vi.unstubAllEnvs());
  await expect(download('https://127.0.0.1:8443/kind', checksum, join(folderWith({}), 'kind'))).rejects.toThrow(
    'Install kind',
  );
  expect(asked).toEqual(['127.0.0.1:8443']);
});
