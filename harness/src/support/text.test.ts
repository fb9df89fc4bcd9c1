import { expect, test } from 'vitest';
import { runProgram } from './process.ts';
import { asText, plural, shellWord } from './text.ts';

test('counts are grouped, and agree with their noun', () => {
  expect([0, 1, 1_234_567].map((count) => plural(count, 'pod'))).toEqual(['0 pods', '1 pod', '1,234,567 pods']);
});

test('a shell reads a quoted word back as it was', async () => {
  const words = ['plain', '', "it's", '$HOME *', 'a"b\\'];
  expect(await runProgram('sh', ['-c', `printf '%s|' ${words.map(shellWord).join(' ')}`])).toBe(`${words.join('|')}|`);
});

test('no word can begin a workflow command, wherever a line is wrapped', () => {
  expect(asText('::error::a ::set-output b, [::1]:80')).toBe(String.raw`\u003a:error::a \u003a:set-output b, [::1]:80`);
});
