import type { V1Container, V1Probe } from '@kubernetes/client-node';
import { findPort, probePort, rooted } from '../manifests/target/ports.ts';
import { standard } from '../policy/standard.ts';
import { inContainer } from './subjects.ts';
import type { Rule } from './types.ts';

type ProbeField = 'readinessProbe' | 'livenessProbe';

const standardPaths = { readinessProbe: standard.readinessPath, livenessProbe: standard.livenessPath };
const probeFields = Object.keys(standardPaths) as ProbeField[];

function setProbes(container: V1Container, fields: ProbeField[]): string {
  const [declared] = container.ports ?? [];
  const probes = fields.map((field) => {
    const port = container[field]?.httpGet?.port ?? declared?.name ?? declared?.containerPort ?? '<port>';
    return `${field}: { httpGet: { path: ${standardPaths[field]}, port: ${port} } }`;
  });
  return `In container "${container.name}", set ${probes.join(' and ')}`;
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
  traffic: true,
  *check(subject) {
    for (const container of subject.serving) {
      const { name, readinessProbe, livenessProbe } = container;
      const missing = probeFields.filter((field) => !container[field]);
      const odd = probeFields.filter((field) => container[field]?.httpGet?.path !== standardPaths[field]);
      const fix = setProbes(container, odd);
      if (!readinessProbe || !livenessProbe) {
        const message = `Container "${name}" has no ${missing.join(' and no ')}.`;
        yield { ...inContainer(subject, container), message, fix: setProbes(container, missing) };
      } else if (question(container, readinessProbe) === question(container, livenessProbe)) {
        const message = `Container "${name}" has one check for readiness and liveness, so whatever makes it unready also restarts it.`;
        yield { ...inContainer(subject, container, 'livenessProbe'), message, fix: setProbes(container, probeFields) };
      } else if (/\bread(yz?|iness)$/.test(livenessProbe.httpGet?.path ?? '')) {
        const message = `The liveness probe of container "${name}" asks a readiness endpoint, so a lost database restarts it.`;
        yield { ...inContainer(subject, container, 'livenessProbe'), message, fix };
      } else if (odd[0]) {
        const message = `The probes of container "${name}" are separate, but not on the standard's paths.`;
        yield { ...inContainer(subject, container, odd[0]), severity: 'warning', message, fix };
      }
    }
  },
};

export const noReadinessProbe: Rule = {
  id: 'no-readiness-probe',
  severity: 'error',
  reason: 'With no readiness probe, a pod gets traffic as soon as its process starts.',
  traffic: true,
  *check(subject) {
    for (const container of subject.serving) {
      // A startup probe also holds traffic back until the container answers.
      if (container.readinessProbe || container.startupProbe) continue;
      yield {
        ...inContainer(subject, container),
        message: `Container "${container.name}" has no readiness probe, so a new pod gets traffic before it listens.`,
        fix: setProbes(container, ['readinessProbe']),
      };
    }
  },
};
