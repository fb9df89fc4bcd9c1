import type { Explainer } from '../cause.ts';
import { errorLine, placeOf, podsOfAll, restartsText } from '../wording.ts';
import { restartsReadAs } from '../restarts.ts';

export const crashed: Explainer = (findings) => {
  const inShutdown = Map.groupBy(findings.decision.violations.crashesInShutdown, ({ ending }) => ending.spec.name);
  return [
    ...[...inShutdown].map(([container, crashes]) => {
      const { shutdown, ending } = crashes[0]!;
      const { code } = ending.exit!;
      return {
        evidence: `In ${podsOfAll(crashes.length, findings)}, container "${container}" exited with ${code} in its shutdown, where a clean one gives 0, 130 or 143.${errorLine(shutdown.pod, container)}`,
        fix: `${placeOf(findings, { container })}: have the program handle SIGTERM and finish its shutdown with no error. If ${code} is its way to exit cleanly, pass --allow-exit-code ${code}.`,
      };
    }),
    ...restartsReadAs('crash', findings).map((restarts) => ({
      evidence: `${restartsText(restarts)}.${errorLine(restarts[0].pod, restarts[0].container)}`,
      fix: `${placeOf(findings, restarts[0])}: mend the error that ends it. If it needs another service, add --with FILE, and have it retry while that starts.`,
    })),
  ];
};
