import type { Explainer } from '../cause.ts';

export const environment: Explainer = ({ timeline }) => {
  const [halt] = timeline.all('halt');
  if (halt?.why !== 'environment') return undefined;
  return { evidence: halt.reason, fix: 'Mend the environment and run again. `no502 doctor` checks this machine.' };
};
