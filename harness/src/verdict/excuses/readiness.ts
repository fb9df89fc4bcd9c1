import { details } from '../../../wire/outcomes.ts';
import type { Excuse } from './excuse.ts';

/** A readiness endpoint is right to turn once the shutdown has begun. gRPC's health check says so with NOT_SERVING. */
export const readiness: Excuse<'readiness'> = {
  id: 'readiness',
  effect: 'none',
  because: 'on the readiness endpoint of a stopping pod',
  covers:
    () =>
    ({ failure: { readiness: isChosen, error, status, detail, at, ms }, shutdown }) =>
      isChosen === true &&
      error === 'status' &&
      (status === 503 || detail === details.notServing) &&
      shutdown !== undefined &&
      // A hook that does more than sleep may itself begin the shutdown.
      at + ms >= shutdown.pod.deletion.earliest + shutdown.main.sleptMs,
};
