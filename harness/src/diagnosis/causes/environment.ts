import type { Explainer } from '../cause.ts';

export const environment: Explainer = ({ timeline }) => {
  const [[halt], undo] = [timeline.all('halt'), timeline.last('undoFailed')];
  return [
    halt?.why === 'environment' && {
      evidence: halt.reason,
      fix: 'Mend the environment and run again. `no502 doctor` checks this machine.',
    },
    undo && {
      evidence: `The cluster is not as no502 found it. ${undo.reason}`,
      fix: 'Look at it now. `no502 cleanup`, with the same --context and --namespace, tries again.',
    },
  ].filter((each) => typeof each === 'object');
};
