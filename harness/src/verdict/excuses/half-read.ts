import { keepsConnections } from '../../../wire/routes.ts';
import type { Incident } from '../../analysis/incidents.ts';
import { closedAt } from '../../analysis/observations.ts';
import { tolerances } from '../../analysis/tolerances.ts';
import type { Excuse } from './excuse.ts';

const isBadRequest = ({ failure }: Incident): boolean => failure.status === 400 && keepsConnections(failure);

/** Tomcat skips the headers of a request that it is reading in the instant of its shutdown, and then calls it malformed. */
export const halfRead: Excuse<'half-read'> = {
  id: 'half-read',
  effect: 'inconclusive',
  because:
    'with a 400 in the instant in which a pod closed its port, as Tomcat answers a request that it is then reading',
  advice:
    'Run again. To rule it out, answer with "Connection: close" for a second before the server closes, so that no kept connection is left.',
  covers({ incidents }) {
    const byShutdown = Map.groupBy(incidents.filter(isBadRequest), ({ shutdown }) => shutdown);
    return (incident) => {
      const { failure, shutdown } = incident;
      const alike = byShutdown.get(shutdown);
      if (!shutdown || !alike || !isBadRequest(incident)) return false;
      const untilClosedMs = (closedAt(shutdown.pod, failure.port) ?? Infinity) - failure.at - failure.ms;
      return alike.length <= tolerances.mostHalfRead && Math.abs(untilClosedMs) <= tolerances.halfReadMs;
    };
  },
};
