import { expect, test } from 'vitest';
import { rulingOn } from './ruling.ts';

const sound = {
  results: [{ name: 'web', verdict: 'pass', causes: [] }],
  rules: [{ id: 'R-1', status: 'not observable' }],
  controls: { saw502: true, sawSigkill: true, sawCut: true },
  drain: 'proven',
};

test.for([
  [{}, 'pass', /^$/],
  [{ rules: [{ id: 'R-1', status: 'failed', asks: 'A sleep' }] }, 'fail', /^It breaks the rule R-1: A sleep.$/],
  [
    { results: [{ name: 'web', verdict: 'fail', causes: [{ id: 'routing-lag' }] }] },
    'fail',
    /"web" failed: routing-lag/,
  ],
  [{ controls: { ...sound.controls, sawCut: false } }, 'inconclusive', /a cut request/],
  [{ drain: 'untested' }, 'inconclusive', /--path/],
])('with %j, a certificate is %s, and says why', ([grounds, verdict, why]) => {
  const ruling = rulingOn({ ...sound, ...grounds });
  expect([ruling.verdict, ruling.reasons.join()]).toEqual([verdict, expect.stringMatching(why)]);
});
