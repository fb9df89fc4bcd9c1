import { overlaps, brokenByOthersSince } from '../../analysis/passed-on.ts';
import { summarize } from '../../analysis/requests.ts';
import { formatSeconds } from '../../support/duration.ts';
import { largest } from '../../support/numbers.ts';
import { plural } from '../../support/text.ts';
import { whenBlamed } from '../traffic.ts';

const followAddresses =
  "Have it call the Service's cluster IP, and not a headless Service, or resolve the name again every few seconds (in nginx, `resolver … valid=5s` with a variable in `proxy_pass`).";

export const staleCaller = whenBlamed('stale-caller', ({ failures }, findings) => {
  const stopping = findings.neighbours.filter(({ stops }) => failures.some((failure) => overlaps(stops, failure)));
  const called = stopping.filter(({ isCalled }) => isCalled);
  const names = (called.length > 0 ? called : stopping).map(({ name }) => name).join(' or ') || 'another workload';
  const failed = `${plural(failures.length, 'request')} failed (${summarize(failures)})`;
  if (brokenByOthersSince(findings) === undefined)
    return {
      evidence: `${failed} just as pods of ${names} stopped, though those pods lost no request that reached them. It went on using them for a while, and then recovered.`,
      fix: `Have its client drop a connection that is closed, and send an idempotent request again on a new one. ${followAddresses}`,
    };
  const sinceMs = largest(failures.map(({ at }) => at)) - findings.restsFrom;
  return {
    evidence: `It began to fail when pods of ${names} were replaced, and never recovered: ${failed}, the last ${formatSeconds(sinceMs)} after everything had settled. It goes on sending to pods that are gone.`,
    fix: `No sleep in ${names} can mend that. ${followAddresses} If it holds one connection open, have it connect again when that closes.`,
  };
});
