import type { Failed } from '../analysis/facts.ts';
import type { Incident } from '../analysis/incidents.ts';
import type { Analysis } from '../analysis/index.ts';

/** A 5xx is none, since it may be a start that has not ended. */
const isRejection = ({ error, status = 500 }: Failed): boolean =>
  error === 'body' || (error === 'status' && status < 500);

/** Tells the rejections of a run in which only new pods gave any, and those pods never served the request. */
export function mismatches({ timeline, incidents, firstFaultAt }: Analysis): (incident: Incident) => boolean {
  const rejections = incidents.filter(({ failure }) => failure.pod && isRejection(failure));
  // A redirect that counts as failed is also among the successes.
  const wrong = new Set(rejections.map(({ failure: { error, status } }) => (error === 'status' ? status : undefined)));
  const served = new Set<string | undefined>();
  for (const { pod, status } of timeline.all('served')) if (!wrong.has(status)) served.add(pod);
  const holds =
    rejections.length > 0 && rejections.every(({ pod }) => pod && pod.createdAt >= firstFaultAt && !served.has(pod.id));
  return ({ failure }) => holds && isRejection(failure);
}
