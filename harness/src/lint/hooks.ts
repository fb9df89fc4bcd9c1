import { hookSeconds, hookSleepSeconds } from '../manifests/hooks.ts';
import { runningContainers } from '../manifests/pods.ts';
import { defaultGraceSeconds, standard } from '../policy/standard.ts';
import { inContainer } from './subjects.ts';
import type { Rule } from './types.ts';

const setHook = (name: string, seconds = standard.hookSeconds): string =>
  `In container "${name}", set lifecycle: { preStop: { sleep: { seconds: ${seconds} } } }`;

const hookPath = ['lifecycle', 'preStop'];

export const preStopSleep: Rule = {
  id: 'R-SHUT-K8S-X1',
  severity: 'error',
  reason: 'Routes keep sending to a pod after its deletion. A preStop sleep of 10 s keeps it serving until they stop.',
  traffic: true,
  *check(subject) {
    for (const container of subject.serving) {
      const { name } = container;
      // A native sidecar gets its signal only after the others have exited, so their hooks cover it.
      const delaying = subject.pod.containers.includes(container)
        ? [container]
        : [container, ...subject.pod.containers];
      const sleep = Math.max(...delaying.map(hookSleepSeconds));
      if (sleep >= standard.hookSeconds) continue;
      const base = { ...inContainer(subject, container, ...hookPath), fix: setHook(name) };
      if (hookSeconds(container) === undefined) {
        yield {
          ...base,
          severity: 'warning',
          message: `The manifest does not show that the preStop hook of container "${name}" waits ${standard.hookSeconds} s.`,
          fix: `${base.fix}, or waive this rule if the hook does wait.`,
        };
      } else if (sleep > 0) {
        yield {
          ...base,
          message: `Container "${name}" sleeps ${sleep} s before SIGTERM, and the standard asks for ${standard.hookSeconds} s.`,
        };
      } else {
        yield {
          ...base,
          message: `Container "${name}" has no preStop sleep, so it gets SIGTERM while routes still send to it.`,
        };
      }
    }
  },
};

export const hookOutlastsGrace: Rule = {
  id: 'hook-outlasts-grace',
  severity: 'error',
  reason: 'The grace period includes the preStop hook. A hook that uses it up leaves 2 s between SIGTERM and SIGKILL.',
  traffic: false,
  *check(subject) {
    const grace = subject.pod.terminationGracePeriodSeconds ?? defaultGraceSeconds;
    for (const container of runningContainers(subject.pod)) {
      const sleep = hookSleepSeconds(container);
      if (sleep === 0 || sleep < grace) continue;
      yield {
        ...inContainer(subject, container, ...hookPath),
        message: `The preStop hook of container "${container.name}" sleeps ${sleep} s of a ${grace} s grace period, which leaves no time to drain.`,
        fix:
          sleep < standard.graceSeconds
            ? `In the pod's spec, set terminationGracePeriodSeconds: ${standard.graceSeconds}`
            : `Shorten the sleep. If routes do lag by ${sleep} s, raise the grace period to that plus the shutdown's time.`,
      };
    }
  },
};

export const hookCannotRun: Rule = {
  id: 'hook-cannot-run',
  severity: 'warning',
  reason: 'When an exec hook cannot start, SIGTERM follows at once, and only an event says so.',
  traffic: false,
  *check(subject) {
    for (const container of runningContainers(subject.pod)) {
      const { name, image = '', lifecycle } = container;
      const program = lifecycle?.preStop?.exec?.command?.[0] ?? '';
      const base = {
        ...inContainer(subject, container, ...hookPath),
        fix: setHook(name, Math.max(standard.hookSeconds, Math.ceil(hookSleepSeconds(container)))),
      };
      if (/\s/.test(program)) {
        yield {
          ...base,
          message: `The preStop hook of container "${name}" has its arguments in the program's name, and no shell splits them.`,
        };
      } else if (
        /(^|\/)(sh|bash|sleep)$/.test(program) &&
        /distroless|chiseled/.test(image) &&
        !image.includes('debug')
      ) {
        yield {
          ...base,
          message: `The preStop hook of container "${name}" runs ${program}, which a distroless image does not have.`,
        };
      }
    }
  },
};
