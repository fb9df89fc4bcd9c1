import type { PlannedRequest, Reply } from '../../wire/plan.ts';

/** An empty reply says that the request was not sent after all. `raced` is how long a first try took to meet the closing of an idle connection. */
export type Answered = (reply: Reply, pod?: string, raced?: { pod: string; ms: number }) => void;

export interface Sender {
  /** Sends at once, and gives false if this route has no use for the request. */
  send(request: PlannedRequest, answered: Answered): boolean;
  close(): void;
}
