import { expect, test } from 'vitest';
import { messageOf } from './errors.ts';

test('an error in a clean-up does not hide the one before it', () => {
  expect(messageOf(new SuppressedError(new Error('clean-up'), 'first'))).toBe('first\nclean-up');
});
