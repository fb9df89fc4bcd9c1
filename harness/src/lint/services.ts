import { placeOf } from '../manifests/fields.ts';
import { isHeadless, titleOf } from '../manifests/kinds.ts';
import { runningContainers } from '../manifests/pods.ts';
import { declaredPorts, isTcp, probePort, probesOf, targetPortOf } from '../manifests/target/ports.ts';
import { fieldLines } from '../support/flow-yaml.ts';
import type { Rule } from './types.ts';

export const selectsNothing: Rule = {
  id: 'service-selects-nothing',
  severity: 'error',
  reason: 'A Service whose selector matches no pod has no endpoints, so every request to it fails.',
  scope: 'pod',
  *check({ manifest: { object: workload }, strayServices }) {
    const names = strayServices.map(({ service }) => service.object.metadata.name);
    const { labels } = workload.spec.template.metadata ?? {};
    for (const { service, isMeant } of strayServices) {
      const { name } = service.object.metadata;
      const others =
        names.length > 1
          ? ` Nor do ${names
              .filter((each) => each !== name)
              .slice(0, 10)
              .join(', ')}.`
          : '';
      const base = {
        ...placeOf(service, ['spec', 'selector']),
        message: `Service ${name} selects no pod in the input.${others}`,
      };
      const selector = workload.spec.selector.matchLabels ?? labels ?? {};
      yield isMeant
        ? { ...base, losesRequests: true, fix: `If it is for ${titleOf(workload)}, set ${fieldLines({ selector })[0]}` }
        : {
            ...base,
            severity: 'warning',
            fix: 'Correct its selector, or lint it together with the workload that it selects',
          };
      if (isMeant) return;
    }
  },
};

export const deadTargetPort: Rule = {
  id: 'dead-target-port',
  severity: 'error',
  reason: 'A Service sends to its targetPort, whether or not anything listens there.',
  scope: 'long-running',
  *check({ pod, services }) {
    const declared = declaredPorts(pod);
    const probed = runningContainers(pod).flatMap(probesOf).map(probePort);
    const known = new Set([...declared.flatMap(({ port, name }) => [port, name]), ...probed.filter(Number.isInteger)]);
    const choices = declared.map(({ port, name }) => name ?? port);
    // A port need not be declared, so a number proves little unless the pod declares its ports and none is used.
    const declaresAll = pod.containers.every(({ ports }) => ports?.length);
    for (const service of services) {
      const ports = service.object.spec?.ports ?? [];
      const reachesPod = ports.some((port) => known.has(targetPortOf(port)));
      for (const [index, port] of ports.entries()) {
        const target = targetPortOf(port);
        const isNamed = typeof target === 'string';
        if (!isTcp(port) || known.has(target) || !(isNamed || declaresAll) || (declared.length === 0 && !isNamed))
          continue;
        yield {
          ...placeOf(service, ['spec', 'ports', index, 'targetPort']),
          ...(!isNamed && reachesPod ? { severity: 'warning' } : { losesRequests: true }),
          message: `${titleOf(service.object)} sends to port ${target}, which no container declares.`,
          fix: `Declare that port if a container listens on it${choices.length > 0 ? `, or else set targetPort: ${choices.join(' or ')}` : ''}`,
        };
      }
    }
  },
};

export const publishesUnready: Rule = {
  id: 'publishes-unready-pods',
  severity: 'error',
  reason: 'With publishNotReadyAddresses, a Service sends to a pod before it is ready, and until it is gone.',
  scope: 'stateless',
  *check({ services }) {
    for (const service of services.filter(({ object }) => object.spec?.publishNotReadyAddresses)) {
      // Peers find one another through such a Service, when it is headless and clients have another.
      if (isHeadless(service) && !services.every(isHeadless)) continue;
      const base = {
        ...placeOf(service, ['spec', 'publishNotReadyAddresses']),
        message: `${titleOf(service.object)} sends to pods that are starting or stopping.`,
      };
      yield isHeadless(service)
        ? {
            ...base,
            severity: 'warning',
            fix: 'Keep it for the peers, and give clients a Service without publishNotReadyAddresses',
          }
        : {
            ...base,
            losesRequests: true,
            fix: 'Remove publishNotReadyAddresses. Peers that need it can have a headless Service of their own',
            changes: [{ type: 'ready-pods-only', service: service.object.metadata.name }],
          };
    }
  },
};
