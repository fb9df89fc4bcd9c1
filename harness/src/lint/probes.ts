import type { V1Container, V1Probe } from '@kubernetes/client-node';
import { findPort, probePort, rooted, type PodPort } from '../manifests/target/ports.ts';
import { startSeconds } from '../policy/policy.ts';
import { fieldLines } from '../support/flow-yaml.ts';
import { inContainer } from './subjects.ts';
import type { Rule, Violation } from './types.ts';

const probeFields = ['readinessProbe', 'livenessProbe'] as const;

type ProbeField = (typeof probeFields)[number];

/** A startup probe also holds traffic back until the container answers. */
const getsTrafficAtOnce = ({ readinessProbe, startupProbe }: V1Container): boolean => !readinessProbe && !startupProbe;

/** Whether the port accepts is the one check that every server passes, whatever it speaks and whichever paths it has. */
function probePortInstead(
  container: V1Container,
  served: PodPort | undefined,
  which: ProbeField[],
): Pick<Violation, 'fix' | 'changes'> {
  const { name, startupProbe, livenessProbe } = container;
  if (!served)
    return { fix: `Give container "${name}" a ${which.join(' and a ')} of its own, with a check that it can answer` };
  const check = {
    tcpSocket: {
      port: served.container.ports?.find(({ containerPort }) => containerPort === served.port)?.name ?? served.port,
    },
  };
  const fields: Record<string, unknown> = {};
  if (which.includes('readinessProbe')) fields.readinessProbe = { ...check, periodSeconds: 2 };
  if (which.includes('livenessProbe')) {
    const { httpGet: _http, grpc: _grpc, exec: _exec, ...timing } = livenessProbe ?? {};
    fields.livenessProbe = { ...check, ...timing };
    // Or a first liveness probe would restart a server that is slow to start.
    if (!livenessProbe && !startupProbe)
      fields.startupProbe = { ...check, periodSeconds: 1, failureThreshold: startSeconds };
  }
  return {
    fix: `In container "${name}", set ${fieldLines(fields).join(' and ')}`,
    changes: [{ type: 'fields', container: name, fields }],
  };
}

/** What a probe asks, whatever its timing and however its port is written. */
function question(container: V1Container, probe: V1Probe): string {
  const written = probePort(probe) ?? 0;
  const port = findPort({ containers: [container] }, written)?.port ?? written;
  const { httpGet, exec, grpc } = probe;
  return JSON.stringify([
    port,
    httpGet && rooted(httpGet.path ?? ''),
    httpGet?.httpHeaders,
    exec?.command,
    grpc && (grpc.service ?? ''),
  ]);
}

export const separateProbes: Rule = {
  id: 'R-SHUT-K8S-2',
  severity: 'error',
  reason:
    'Readiness and liveness are separate probes. A pod that drains, or has lost its database, is not ready and still alive.',
  scope: 'traffic',
  *check(subject) {
    for (const [container, port] of subject.serving) {
      const { name, readinessProbe, livenessProbe } = container;
      if (!readinessProbe || !livenessProbe) {
        const missing = probeFields.filter((field) => !container[field]);
        const losesRequests = subject.scope === 'stateless' && getsTrafficAtOnce(container);
        yield {
          ...inContainer(subject, container),
          message: `Container "${name}" has no ${missing.join(' and no ')}${losesRequests ? ', so a new pod gets traffic before it listens' : ''}.`,
          losesRequests,
          ...probePortInstead(container, port, missing),
        };
        continue;
      }
      const ofLiveness = {
        ...inContainer(subject, container, 'livenessProbe'),
        ...probePortInstead(container, port, ['livenessProbe']),
      };
      const isSame = question(container, readinessProbe) === question(container, livenessProbe);
      // An open port stays open when a dependency is lost, so that check restarts nothing.
      if (isSame && !livenessProbe.tcpSocket) {
        yield {
          ...ofLiveness,
          message: `Container "${name}" has one check for readiness and liveness, so whatever makes it unready also restarts it.`,
        };
      } else if (/\bread(yz?|iness)$/.test(livenessProbe.httpGet?.path ?? '')) {
        yield {
          ...ofLiveness,
          message: `The liveness probe of container "${name}" asks a readiness endpoint, so a lost database restarts it.`,
        };
      } else if (subject.scope === 'stateless') {
        const { readinessPath, livenessPath } = subject.policy;
        const paths = { readinessProbe: readinessPath, livenessProbe: livenessPath };
        const odd = probeFields.find((field) => (container[field]?.httpGet?.path ?? paths[field]) !== paths[field]);
        if (!odd && !isSame) continue;
        yield {
          ...inContainer(subject, container, odd ?? 'readinessProbe'),
          severity: 'warning',
          message: odd
            ? `The probes of container "${name}" are separate, but not on ${readinessPath} and ${livenessPath}.`
            : `The probes of container "${name}" only check that its port is open.`,
          fix: `Keep them until the service itself answers on ${readinessPath} and ${livenessPath}, or waive this rule`,
        };
      }
    }
  },
};

export const noReadinessProbe: Rule = {
  id: 'no-readiness-probe',
  severity: 'error',
  reason: 'With no readiness probe, a pod gets traffic as soon as its process starts.',
  scope: 'traffic',
  partOf: separateProbes.id,
  *check(subject) {
    for (const [container, port] of subject.serving) {
      if (!getsTrafficAtOnce(container)) continue;
      yield {
        ...inContainer(subject, container),
        message: `Container "${container.name}" has no readiness probe, so a new pod gets traffic before it listens.`,
        losesRequests: subject.scope === 'stateless',
        ...probePortInstead(container, port, ['readinessProbe']),
      };
    }
  },
};
