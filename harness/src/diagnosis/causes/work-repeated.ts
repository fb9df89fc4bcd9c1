import { plural } from '../../support/text.ts';
import type { Explainer } from '../cause.ts';
import { firstWrite } from '../wording.ts';

export const workRepeated: Explainer = (findings) => {
  const { repeatedWrites: repeated } = findings.decision.violations;
  return (
    repeated[0] && {
      evidence: `${plural(repeated.length, 'write')} took effect more than once. ${firstWrite(repeated[0], findings)}`,
      fix: 'Make writes idempotent: a unique Idempotency-Key on requests, and ON CONFLICT DO NOTHING by event_id in consumers.',
    }
  );
};
