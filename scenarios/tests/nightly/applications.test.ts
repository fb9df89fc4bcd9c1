import { test } from 'vitest';
import { applications, expectApplicationAnswer } from '../testing/applications.ts';

// Two cores have room for one application at a time.
test.for(applications)('$name', (known) => expectApplicationAnswer(known));
