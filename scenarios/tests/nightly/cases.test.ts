import { test } from 'vitest';
import { cases } from '../testing/cases.ts';
import { expectKnownAnswer } from '../testing/known-answer.ts';

test.concurrent.for(cases.filter(({ nightly }) => nightly))('$name', (known) => expectKnownAnswer(known));
