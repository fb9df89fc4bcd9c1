import type { V1Container } from '@kubernetes/client-node';
import { hookSeconds, hookSleepSeconds, servingSleepSeconds } from '../manifests/hooks.ts';
import { graceSecondsOf, runningContainers } from '../manifests/pods.ts';
import { lengthenSleeps, sleepSecondsFor } from '../policy/policy.ts';
import { raiseGrace } from './grace.ts';
import { inContainer } from './subjects.ts';
import { askerOf, timingOf } from './timing.ts';
import type { Rule } from './types.ts';

const setHook = (name: string, seconds: number): string =>
  `In container "${name}", set lifecycle: { preStop: { sleep: { seconds: ${seconds} } } }, which needs Kubernetes 1.30 or later`;

/** A hook that does more than sleep must stay. */
const sleepFix = (container: V1Container, seconds: number): string =>
  hookSeconds(container) === undefined
    ? `In container "${container.name}", have the preStop hook sleep for ${seconds} s before it does anything else`
    : `${setHook(container.name, seconds)}. Before 1.30, use exec: { command: [sleep, "${seconds}"] }`;

const hookPath = ['lifecycle', 'preStop'];

export const preStopSleep: Rule = {
  id: 'R-SHUT-K8S-X1',
  severity: 'error',
  reason:
    'Routes keep sending to a pod after its deletion. A preStop sleep of 10 s, or more behind a slow balancer, keeps it serving until they stop.',
  scope: 'traffic',
  *check(subject) {
    const { pod, lagMs, policy } = subject;
    const wanted = sleepSecondsFor(lagMs, policy);
    const asker = askerOf('sleepSeconds', wanted, subject);
    for (const serving of subject.serving.keys()) {
      // A native sidecar gets its signal only after the others have exited, so it is their hooks that count.
      const delaying = pod.containers.includes(serving) ? [serving] : [...pod.containers, serving];
      const sleep = Math.max(...delaying.map(servingSleepSeconds));
      if (sleep >= wanted) continue;
      const [container = serving] = delaying;
      const { name } = container;
      const base = {
        ...inContainer(subject, container, ...hookPath),
        fix: sleepFix(container, wanted),
        changes: lengthenSleeps(timingOf(subject), new Map([[name, wanted]]), policy),
        // A datastore has no other pod for its clients to turn to, however long it sleeps.
        losesRequests: subject.scope === 'stateless' && sleep * 1000 <= lagMs,
      };
      if (hookSleepSeconds(container) > sleep) {
        yield {
          ...base,
          message: `The preStop hook of container "${name}" stops the server before it sleeps, while routes still send to it.`,
        };
      } else if (hookSeconds(container) === undefined) {
        yield {
          ...base,
          severity: 'warning',
          losesRequests: false,
          message: `The manifest does not show that the preStop hook of container "${name}" waits ${wanted} s.`,
          fix: `${base.fix}, or waive this rule if the hook does wait.`,
        };
      } else if (sleep > 0) {
        yield {
          ...base,
          message: `Container "${name}" sleeps ${sleep} s before SIGTERM, and ${asker} asks for ${wanted} s.`,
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
  scope: 'pod',
  *check(subject) {
    const grace = graceSecondsOf(subject.pod);
    for (const container of runningContainers(subject.pod)) {
      const sleep = hookSleepSeconds(container);
      if (sleep === 0 || sleep < grace) continue;
      yield {
        ...inContainer(subject, container, ...hookPath),
        message: `The preStop hook of container "${container.name}" sleeps ${sleep} s of a ${grace} s grace period, which leaves no time to drain.`,
        losesRequests: subject.serving.has(container),
        ...raiseGrace(subject),
      };
    }
  },
};

export const hookCannotRun: Rule = {
  id: 'hook-cannot-run',
  severity: 'warning',
  reason: 'When an exec hook cannot start, SIGTERM follows at once, and only an event says so.',
  scope: 'pod',
  *check(subject) {
    for (const container of runningContainers(subject.pod)) {
      const { name, image = '', lifecycle } = container;
      const program = lifecycle?.preStop?.exec?.command?.[0] ?? '';
      const base = {
        ...inContainer(subject, container, ...hookPath),
        fix: setHook(
          name,
          Math.max(sleepSecondsFor(subject.lagMs, subject.policy), Math.ceil(hookSleepSeconds(container))),
        ),
        losesRequests: subject.scope === 'stateless' && subject.serving.has(container),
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
