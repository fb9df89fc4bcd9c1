import { formatCount, plural } from '../../support/text.ts';
import type { Explainer } from '../cause.ts';
import { firstWrite } from '../wording.ts';

export const workLost: Explainer = (findings) => {
  const { lostWrites: lost } = findings.decision.violations;
  const acknowledged = findings.timeline.last('ledger')?.acknowledged ?? 0;
  return (
    lost[0] && {
      evidence: `${formatCount(lost.length)} of ${plural(acknowledged, 'acknowledged write')} could not be read back. ${firstWrite(lost[0], findings)}`,
      fix: 'Acknowledge a write only after it is committed, and put its event in the same transaction (an outbox).',
    }
  );
};
