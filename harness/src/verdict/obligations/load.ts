import { routes, type Route } from '../../../wire/routes.ts';
import type { Analysis } from '../../analysis/index.ts';
import { fullSeconds } from '../../analysis/node-cpu.ts';
import { loadSeconds } from '../../analysis/requests.ts';
import { tolerances } from '../../analysis/tolerances.ts';
import { formatSeconds } from '../../support/duration.ts';
import { countOf, largest } from '../../support/numbers.ts';
import { formatCount, plural } from '../../support/text.ts';
import type { Obligation, Shortfall } from './obligation.ts';

const isBulk = ({ route }: { route: Route }): boolean => routes[route].timing === 'bursts';

/** The planned load was sent. */
export const load: Obligation = (analysis) => {
  const { timeline, isLoaded, isAimed } = analysis;
  const unsent = countOf(timeline.all('unsent'));
  const stallMs = largest([0, ...timeline.all('stall').map(({ ms }) => ms)]);
  const stalled = stallMs >= tolerances.stallMs ? ` The agent stalled for ${formatSeconds(stallMs)}.` : '';
  return [
    isLoaded && endedEarly(analysis),
    unsent > 0 && `${plural(unsent, 'request')} could not be sent on time.${stalled}`,
    // Format 1 eased whenever a few replies were late.
    isAimed && easedTooMuch(analysis),
    bulkShortfall(analysis),
  ];
};

function easedTooMuch(analysis: Analysis): Shortfall | false {
  const { timeline, load: planned } = analysis;
  const eased = countOf(timeline.all('eased'));
  const share = eased / Math.max(1, eased, (planned?.rate ?? 0) * loadSeconds(timeline));
  if (share <= tolerances.mostEased) return false;
  const effect = `no502 sent ${Math.round(share * 100)}% fewer requests than planned`;
  const wasFull = fullSeconds(analysis);
  // More replicas would only make a full node worse.
  return countOf(timeline.all('eased').filter(({ at }) => wasFull(at))) > eased / 2
    ? { reason: `Your service slowed down while the node had no CPU to spare, so ${effect}.` }
    : {
        reason: `Your service slowed down, so ${effect}.`,
        advice: 'Give a lower --rate, or the service more replicas or CPU.',
      };
}

function endedEarly({ timeline }: Analysis): string | false {
  const ends = [
    largest(Iterator.from(timeline.all('served')).map(({ at, maxMs }) => at + maxMs)),
    largest(Iterator.from(timeline.all('failed')).map(({ at, ms }) => at + ms)),
  ];
  if (largest(ends) === -Infinity) return 'No request was sent.';
  return largest(ends) < (timeline.last('fault')?.at ?? 0) - 1000 && 'The load ended before the last fault.';
}

/** Bulk load waits for its replies, so nothing else counts what it left out. A failure pauses its connection. */
function bulkShortfall({ timeline, load: plan }: Analysis): string | false {
  // Its connections start spread over a second.
  const planned = Math.round((plan?.bulkRate ?? 0) * (loadSeconds(timeline) - 1));
  if (planned <= 0 || timeline.all('failed').some(isBulk)) return false;
  const sent = countOf(timeline.all('served').filter(isBulk));
  return (
    sent < planned * tolerances.leastBulk &&
    `Only ${formatCount(sent)} of ${plural(planned, 'bulk request')} could be sent.`
  );
}
