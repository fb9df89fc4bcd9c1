import type { Explainer } from '../cause.ts';
import { drainSteps } from '../cures/code.ts';
import { cure } from '../cures/cure.ts';
import { wrapperOf } from '../cures/wrapper.ts';
import { restartsReadAs } from '../restarts.ts';
import { errorLine, placeOf, podsOfAll, restartsText } from '../wording.ts';
import { groupsOf } from '../../support/lists.ts';

/** A Go program with no handler ends so on SIGTERM, when it is the first process. */
const goWithNoHandler = 2;

export const crashed: Explainer = (findings) => {
  const inShutdown = groupsOf(findings.decision.violations.crashesInShutdown, ({ ending }) => ending.spec.name);
  return [
    ...[...inShutdown].map(([container, crashes]) => {
      const { shutdown, ending } = crashes[0];
      const codes = [...new Set(crashes.flatMap((crash) => crash.ending.exit?.code ?? []))];
      const evidence = `In ${podsOfAll(crashes.length, findings)}, container "${container}" exited with ${codes.join(' or ')} in its shutdown, where a clean one gives 0, 130 or 143.${errorLine(shutdown.pod, container)}`;
      const wrapper = wrapperOf(ending, findings);
      if (wrapper?.isPackageManager)
        return { evidence: `${wrapper.seen} ${evidence}`, ...cure(findings, wrapper.steps) };
      const cutRequests = ending === shutdown.main && findings.blames['requests-cut'] !== undefined;
      if (cutRequests && codes.includes(goWithNoHandler))
        return { evidence, ...cure(findings, drainSteps(container, findings)) };
      const allow = cutRequests
        ? ''
        : ` If ${codes.join(' or ')} is its way to exit cleanly, pass --allow-exit-code ${codes.join()}.`;
      return {
        evidence,
        fix: `${placeOf(findings, { container })}: mend the error that ends its shutdown, so that it exits with 0.${allow}`,
      };
    }),
    ...restartsReadAs('crash', findings).map((restarts) => ({
      evidence: `${restartsText(restarts)}.${errorLine(restarts[0].pod, restarts[0].container)}`,
      fix: `${placeOf(findings, restarts[0])}: mend the error that ends it. If it needs another service, add --with FILE, and have it retry while that starts.`,
    })),
  ];
};
