import { defaultGraceSeconds, standard } from '../policy/standard.ts';
import { inPod } from './subjects.ts';
import type { Rule } from './types.ts';

const field = 'terminationGracePeriodSeconds';
const fix = `In the pod's spec, set ${field}: ${standard.graceSeconds}`;

export const standardGrace: Rule = {
  id: 'R-SHUT-K8S-1',
  severity: 'error',
  reason: 'The grace period is 60 s, written out. It has to hold the hook and the whole shutdown.',
  traffic: false,
  *check(subject) {
    const grace = subject.pod[field] ?? defaultGraceSeconds;
    // The default has a rule of its own.
    if (grace === standard.graceSeconds || grace === defaultGraceSeconds) return;
    const message = `The grace period is ${grace} s, and the standard asks for ${standard.graceSeconds} s.`;
    yield grace < standard.graceSeconds
      ? { ...inPod(subject, field), message, fix }
      : {
          ...inPod(subject, field),
          severity: 'warning',
          message: `${message} A longer one hides a slow shutdown.`,
          fix: `${fix}, or waive this rule if a slow load balancer needs more.`,
        };
  },
};

export const defaultGrace: Rule = {
  id: 'R-SHUT-K8S-X2',
  severity: 'error',
  reason: "Kubernetes' default grace period of 30 s is too short for a 10 s hook and a 25 s drain.",
  traffic: false,
  *check(subject) {
    const grace = subject.pod[field];
    if (grace !== undefined && grace !== defaultGraceSeconds) return;
    const state = grace === undefined ? 'is not set, so it is' : 'is';
    yield {
      ...inPod(subject, field),
      message: `The grace period ${state} the default of ${defaultGraceSeconds} s.`,
      fix,
    };
  },
};
