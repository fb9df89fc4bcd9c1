import { formatCount, plural } from '../../support/text.ts';
import type { Explainer } from '../cause.ts';
import { firstWrite } from '../wording.ts';

const fixes = {
  jobs: 'On SIGTERM, stop taking jobs and wait for those under way before you exit (in BullMQ, `await worker.close()`). Acknowledge a job only once it is done, so that the queue hands out one that was cut short again.',
  writes:
    'Acknowledge a write only after it is committed, and put its event in the same transaction (an outbox). If work is meant to finish after the reply, keep count of it, and on SIGTERM wait for it before you exit.',
};

export const workLost: Explainer = (findings) => {
  const { lostWrites: lost } = findings.decision.violations;
  const { acknowledged = 0, jobs } = findings.timeline.last('ledger') ?? {};
  return (
    lost[0] && {
      evidence: `${formatCount(lost.length)} of ${plural(acknowledged, 'acknowledged write')} could not be read back. ${firstWrite(lost[0], findings)}`,
      fix: jobs ? fixes.jobs : fixes.writes,
    }
  );
};
