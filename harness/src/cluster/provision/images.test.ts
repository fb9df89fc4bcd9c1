import { expect, test } from 'vitest';
import { nameOnNode } from './images.ts';

test.for([
  ['shop/web:2', 'shop/web:2'],
  ['shop/web@sha256:ab', 'no502.local/shop/web:sha256-ab'],
  ['Localhost:5000/web:2@sha256:ab', 'no502.local/localhost-5000/web:sha256-ab'],
])('on a node, %s is %s', ([image, name]) => {
  expect(nameOnNode(image)).toBe(name);
});
