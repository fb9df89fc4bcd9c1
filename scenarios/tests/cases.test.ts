import { test } from 'vitest';
import { cases } from './testing/cases.ts';
import { expectKnownAnswer } from './testing/known-answer.ts';

// A pass needs evidence that a starved pod cannot give, and two runs can starve a slow machine.
const { alone, together } = Object.groupBy(
  cases.filter(({ nightly }) => !nightly),
  ({ verdict }) => (verdict === 'pass' ? 'alone' : 'together'),
);

test.concurrent.for(together)('$name', (known) => expectKnownAnswer(known));
test.for(alone)('$name', (known) => expectKnownAnswer(known));
