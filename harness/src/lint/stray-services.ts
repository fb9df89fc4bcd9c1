import { sameNamespace } from '../manifests/kinds.ts';
import { declaredPorts, targetPortOf } from '../manifests/target/ports.ts';
import { serviceSelector } from '../manifests/target/selectors.ts';
import type { Manifest, Service, Workload } from '../manifests/types.ts';
import type { Subject } from './types.ts';

/**
 * Puts each Service that selects no pod with the workload that it looks meant for. With none, its pods may be an
 * operator's or in another file, and it goes with the first workload.
 */
export function strayServicesOf(
  services: Manifest<Service>[],
  servicesOf: Map<Workload, Manifest<Service>[]>,
): Map<Workload | undefined, Subject['strayServices']> {
  const used = new Set(servicesOf.values().flatMap((selecting) => selecting));
  const workloads = [...servicesOf.keys()];
  const byName = Map.groupBy(workloads, ({ metadata }) => metadata.name);
  const unreached = workloads.filter((workload) => !servicesOf.get(workload)?.length);
  const byPort = Map.groupBy(
    unreached.flatMap((workload) =>
      declaredPorts(workload.spec.template.spec).flatMap(({ port, name }) =>
        [port, name].map((key) => ({ key, workload })),
      ),
    ),
    ({ key }) => key,
  );
  const strays = services
    .filter((service) => !used.has(service) && serviceSelector(service.object))
    .map((service) => {
      const { object } = service;
      const isNear = (workload: Workload): boolean => sameNamespace(workload, object);
      const meant =
        byName.get(object.metadata.name)?.find(isNear) ??
        Iterator.from(object.spec?.ports ?? [])
          .flatMap((port) => byPort.get(targetPortOf(port)) ?? [])
          .find(({ workload }) => isNear(workload))?.workload ??
        (workloads.length === 1 && services.length === 1 ? unreached[0] : undefined);
      return { service, isMeant: meant !== undefined, workload: meant ?? workloads[0] };
    });
  return Map.groupBy(strays, ({ workload }) => workload);
}
