import { expect, test } from 'vitest';
import { checkoutPath, githubAnnotations } from './github.ts';

test('escapes what GitHub would take for syntax', () => {
  const finding = {
    rule: 'a-rule',
    severity: 'error',
    file: '/a,b:c.yaml',
    line: 7,
    workload: 'web',
    message: '25%',
    fix: 'Mend it',
    overlays: [],
  };
  expect(githubAnnotations([finding])).toBe(
    '::error file=/a%2Cb%3Ac.yaml,line=7,title=a-rule (web)::25%25%0AFix: Mend it\n',
  );
});

test('gives paths from the root of the checkout', () => {
  expect(['/repo/k8s/a.yaml', '/other/a.yaml'].map((file) => checkoutPath(file, '/repo'))).toEqual([
    'k8s/a.yaml',
    '/other/a.yaml',
  ]);
});
