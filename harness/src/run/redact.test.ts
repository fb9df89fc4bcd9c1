import { expect, test } from 'vitest';
import { redactor, withoutHeaderValues } from './redact.ts';

const secret = {
  kind: 'Secret',
  data: { a: btoa('p@ss "word"\n') },
  stringData: { b: 'line-one\r\nline-two', c: 'on', d: 'redact' },
};
const redact = redactor(
  [{ object: secret }, { object: { kind: 'ConfigMap', data: { a: 'public' } } }],
  ['Bearer token-123', 'a=1; id=cookie-456'],
);

test.for([
  'p@ss "word"',
  String.raw`p@ss \"word\"`,
  'p%40ss%20%22word%22',
  secret.data.a,
  'line-two',
  'Bearer token-123',
  'token-123',
  'cookie-456',
])('%s is hidden', (value) => {
  expect(redact(`<${value}>`)).toBe('<[redacted]>');
});

test('other text stays', () => {
  expect(redact('listening on a public port')).toBe('listening on a public port');
});

test('a command line loses the values of its headers, however they are written', () => {
  expect(withoutHeaderValues(['-H', 'a: 1', '--header=b:2', '-Hc: 3', '--image', 'x=web:2']).join(' ')).toBe(
    '-H a: [redacted] --header=b: [redacted] -Hc: [redacted] --image x=web:2',
  );
});
