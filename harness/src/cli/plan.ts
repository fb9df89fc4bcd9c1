import { steadyRoutes } from '../../wire/routes.ts';
import { titleOf } from '../manifests/kinds.ts';
import { runningContainers } from '../manifests/pods.ts';
import { portName } from '../manifests/target/other-ports.ts';
import { labelled, type Row, type Stream } from '../report/layout.ts';
import { calleeRounds } from '../run/follow-up.ts';
import type { PreparedScenario } from '../run/prepared.ts';
import { asText } from '../support/text.ts';
import { describe } from '../traffic/warm-up.ts';

/** All that a scenario will do, for each of its workloads. */
export const plansOf = (prepared: PreparedScenario) =>
  prepared.workloads.map(
    ({ name, label, scenario, target, initial, requests, rate, mostRate, lagMs, lagSource, secrets }) => {
      const { object, standsFor = object.kind } = target.workload;
      const ports = initial?.service ? [initial, ...initial.otherPorts] : [];
      const faults = scenario.faults.filter(({ workloads }) => workloads?.includes(label) ?? true);
      return {
        name,
        workload: titleOf({ ...object, kind: standsFor }),
        service: target.service ? `${target.service.manifest.object.metadata.name}:${target.service.port}` : null,
        replicas: target.replicas ?? null,
        images: runningContainers(object.spec.template.spec).map(({ image = '' }) => prepared.imageName(image)),
        ports: ports.map((port) => ({
          name: portName(port),
          port: port.serving?.port,
          protocol: port.serving?.protocol,
          tls: port.serving?.tls,
        })),
        requests: (ports.length > 0 ? requests : []).map((request) =>
          secrets.redact(request.paths.map((path) => describe({ ...request, path })).join(', or else ')),
        ),
        routes:
          ports.length > 0 ? (scenario.routes ?? steadyRoutes.filter((route) => route !== 'url' || scenario.url)) : [],
        rate: rate ?? mostRate,
        lagSeconds: lagMs / 1000,
        lagSource,
        from: prepared.release?.from ?? null,
        faults: [
          ...faults.map((fault) => fault.name),
          ...(calleeRounds(prepared).flat().includes(label) ? ['rollout while its callers stay'] : []),
        ],
        leftOut: [
          ...target.portsLeftOut.map((port) => `port ${port.name}, ${port.reason}`),
          ...prepared.leftOut.map((each) => `${each.name}, ${each.reason}`),
        ],
      };
    },
  );

export function formatPlan(prepared: PreparedScenario, stream: Stream): string {
  return plansOf(prepared)
    .map((plan) => {
      const ports = plan.ports.map(
        ({ name, port, protocol, tls }) => `${name}: ${protocol}${tls ? ' with TLS' : ''} on the pods' ${port}`,
      );
      const texts: [string, string | false | null][] = [
        ['Pods', `${plan.replicas ?? 'one on each node'} of ${plan.images.join(', ')}`],
        ['From', plan.from],
        ['Service', plan.service ? `${plan.service} (${ports.join('; ')})` : 'none, so it is judged on its exits'],
        ...plan.requests.map((request): [string, string] => ['Request', request]),
        [
          'Load',
          ports.length > 0 &&
            `up to ${plan.rate} a second on the routes ${plan.routes.join(', ')}, and more to a pod as it stops`,
        ],
        ['Lag', ports.length > 0 && `${plan.lagSeconds} s, ${plan.lagSource}`],
        ['Faults', plan.faults.join(', ') || 'none, so it is only measured'],
        ...plan.leftOut.map((text): [string, string] => ['Left out', text]),
      ];
      const rows = texts.flatMap(([label, text]): Row[] => (text ? [[label, text, 'dim']] : []));
      return `${[asText(`${plan.name} (${plan.workload})`), ...labelled(rows, stream)].join('\n')}\n`;
    })
    .join('\n');
}
