import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../manifests/testing/folder.ts';
import { readTimeline } from './store.ts';

const run = '{"kind":"run","at":0,"format":2,"name":"web","startedAt":"2027-01-01T00:00:00Z"}';
const end = '{"kind":"end","at":9}';
const read = (text) => readTimeline(join(folderWith({ 't.jsonl': text }), 't.jsonl'));

test.for([
  ['CRLF, a byte order mark and a blank line', `\uFEFF${run}\r\n\r\n${end}\r\n`, 9],
  ['no final newline', `${run}\n${end}`, 9],
  ['a last line that was cut', `${run}\n${end.slice(0, -3)}`, 0],
])('a timeline with %s is read', async ([, text, endsAt]) => {
  expect((await read(text)).endsAt).toBe(endsAt);
});

test.for([
  ['', 't.jsonl:1: this is not a no502 timeline'],
  [`${end}\n`, 't.jsonl:1: a timeline starts with'],
  [`${run}\n{\n${end}\n`, 't.jsonl:2: '],
  [`${run}\nnull\n`, 't.jsonl:2: this is not a timeline entry'],
  [run.replace(':2', ':3'), 'has format 3'],
])('%j is refused', async ([text, message]) => {
  await expect(read(text)).rejects.toMatchObject({ name: 'InputError', message: expect.stringContaining(message) });
});
