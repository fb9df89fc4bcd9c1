import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { lastLines, parseProcessStatus, withoutCommand } from './inspect.ts';

const status = (name, caught, blocked = '0') => `Name:\t${name}\nSigBlk:\t${blocked}\nSigCgt:\t${caught}\n`;
const linesOf = async (stream) =>
  (await lastLines({ stream }, { namespace: 'n', pod: 'p', container: 'c' }, 'follow')).map(({ line }) => line);

test.for([
  ['a shell', status('sh', '0000000000010002'), false],
  ['a server', status('nginx', '0000000018016a07'), true],
  ['an init that waits for signals', status('tini', '0', 'fffffffe7fc9fa07'), true],
  ['a shared process namespace', status('pause', '4002'), undefined],
  ['an image with no cat', '', undefined],
])('with %s, whether SIGTERM is handled is read from its masks', ([, text, handles]) => {
  expect(parseProcessStatus(text)?.handlesSignal).toBe(handles);
});

test('a long log keeps its last lines and those about the shutdown', async () => {
  const lines = ['SIGTERM received', ...Array.from({ length: 1500 }, (_, index) => `GET /${index}`)];
  const stream = async () => Readable.from(lines.map((line) => `2027-01-01T00:00:00Z ${line}\n`));
  expect(await linesOf(stream)).toEqual([lines[0], ...lines.slice(-20)]);
});

test('a log that is gone gives no lines', async () => {
  expect(await linesOf(() => Promise.reject(new Error('404')))).toEqual([]);
});

test.for([
  ["command 'curl -u me:secret localhost' exited with 7: curl: secret refused", 'the command exited with 7'],
  [
    'Get "http://10.0.0.1:80/drain?token=secret": connection refused',
    'Get "http://10.0.0.1:80/drain": connection refused',
  ],
])("a hook's error %j is stored as %j", ([error, stored]) => {
  expect(withoutCommand(error)).toBe(stored);
});
