import type { Explainer } from '../cause.ts';

export const environment: Explainer = ({ timeline, decision }) => {
  const [[halt], undo] = [timeline.all('halt'), timeline.last('undoFailed')];
  return [
    // The API server may refuse a call for a workload that someone has deleted, before their change is noticed.
    halt?.why === 'environment' &&
      !decision.changedByOthers && {
        evidence: halt.reason,
        fix: 'Mend the environment and run again. `no502 doctor` checks this machine.',
      },
    undo && {
      evidence: `The cluster is not as no502 found it. ${undo.reason}`,
      fix: 'Look at it now. `no502 cleanup`, with the same --context and --namespace, tries again.',
    },
  ].filter((each) => typeof each === 'object');
};
