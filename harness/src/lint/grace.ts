import { defaultGraceSeconds, graceSecondsOf } from '../manifests/pods.ts';
import { graceSecondsFor, mostGraceSecondsFor } from '../policy/policy.ts';
import { inPod } from './subjects.ts';
import { askerOf, longestSleepSeconds, wantedSleepSeconds } from './timing.ts';
import type { Rule, Subject, Violation } from './types.ts';

const field = 'terminationGracePeriodSeconds';

const sleepSecondsOf = (subject: Subject): number =>
  Math.max(wantedSleepSeconds(subject), longestSleepSeconds(subject));

const leastSecondsOf = (subject: Subject): number => graceSecondsFor(wantedSleepSeconds(subject), subject.policy);

export function raiseGrace(subject: Subject): Pick<Violation, 'fix' | 'changes'> {
  const seconds = graceSecondsFor(sleepSecondsOf(subject), subject.policy);
  return { fix: `In the pod's spec, set ${field}: ${seconds}`, changes: [{ type: 'grace', seconds }] };
}

export const standardGrace: Rule = {
  id: 'R-SHUT-K8S-1',
  severity: 'error',
  reason:
    'The grace period is 60 s, written out, or more behind a slow balancer. It has to hold the hook and the whole shutdown.',
  scope: 'long-running',
  *check(subject) {
    const grace = graceSecondsOf(subject.pod);
    // The default has a rule of its own.
    if (grace === defaultGraceSeconds) return;
    const [least, most] = [leastSecondsOf(subject), mostGraceSecondsFor(sleepSecondsOf(subject), subject.policy)];
    const has = `The grace period is ${grace} s`;
    if (grace < least) {
      const asker = askerOf('graceSeconds', least, subject);
      yield { ...inPod(subject, field), message: `${has}, and ${asker} asks for ${least} s.`, ...raiseGrace(subject) };
    } else if (grace > most) {
      yield {
        ...inPod(subject, field),
        severity: 'warning',
        message: `${has}, which is more than a shutdown should need, and can hide a slow one.`,
        fix: 'Keep it and waive this rule if some work takes that long. Lower it only once every shutdown is known to fit',
      };
    }
  },
};

export const defaultGrace: Rule = {
  id: 'R-SHUT-K8S-X2',
  severity: 'error',
  reason: "Kubernetes' default grace period of 30 s is too short for a 10 s hook and a 25 s drain.",
  scope: 'long-running',
  *check(subject) {
    if (graceSecondsOf(subject.pod) !== defaultGraceSeconds || leastSecondsOf(subject) <= defaultGraceSeconds) return;
    const state = subject.pod[field] === undefined ? 'is not set, so it is' : 'is';
    yield {
      ...inPod(subject, field),
      message: `The grace period ${state} the default of ${defaultGraceSeconds} s.`,
      ...raiseGrace(subject),
    };
  },
};
