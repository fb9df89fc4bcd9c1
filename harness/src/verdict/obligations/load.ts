import { routes, type Route } from '../../../wire/routes.ts';
import type { Analysis } from '../../analysis/index.ts';
import { loadSeconds } from '../../analysis/requests.ts';
import { tolerances } from '../../analysis/tolerances.ts';
import { formatSeconds } from '../../support/duration.ts';
import { countOf, largest } from '../../support/numbers.ts';
import { formatCount, plural } from '../../support/text.ts';
import type { Obligation } from './obligation.ts';

const isBulk = ({ route }: { route: Route }): boolean => routes[route].timing === 'bursts';

/** The planned load was sent. */
export const load: Obligation = (analysis) => {
  const { timeline, isLoaded, isAimed } = analysis;
  const unsent = countOf(timeline.all('unsent'));
  const stallMs = largest([0, ...timeline.all('stall').map(({ ms }) => ms)]);
  const stalled = stallMs >= tolerances.stallMs ? ` The agent stalled for ${formatSeconds(stallMs)}.` : '';
  const eased = easedShare(analysis);
  return [
    isLoaded && endedEarly(analysis),
    unsent > 0 && `${plural(unsent, 'request')} could not be sent on time.${stalled}`,
    // Format 1 eased whenever a few replies were late.
    isAimed &&
      eased > tolerances.mostEased && {
        reason: `Your service slowed down, so no502 sent ${Math.round(eased * 100)}% fewer requests than planned.`,
        advice: 'Give a lower --rate, or the service more replicas or CPU.',
      },
    bulkShortfall(analysis),
  ];
};

function easedShare({ timeline, load: planned }: Analysis): number {
  const eased = countOf(timeline.all('eased'));
  return eased / Math.max(1, eased, (planned?.rate ?? 0) * loadSeconds(timeline));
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
