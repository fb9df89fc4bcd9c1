import type { PlannedRequest, Reply } from '../../wire/plan.ts';

/** `retried` is the success of a second try, after a first that `reply` tells of. */
export type Answered = (reply: Reply, pod?: string, retried?: { reply: Reply; pod: string }) => void;

export interface Sender {
  /** Sends at once, and gives false if nothing went out. */
  send(request: PlannedRequest, answered: Answered): boolean;
  close(): void;
}

/** Whether a probe may go to this pod now, or with none given, to whichever pod the route finds. */
export type Admits = (pod?: string) => boolean;
