import { test } from 'vitest';
import { byCompany, cases } from '../testing/cases.ts';
import { expectKnownAnswer } from '../testing/known-answer.ts';

const { alone, together } = byCompany(cases.filter(({ nightly }) => nightly));

test.concurrent.for(together)('$name', (known) => expectKnownAnswer(known));
test.for(alone)('$name', (known) => expectKnownAnswer(known));
