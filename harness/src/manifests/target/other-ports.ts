import { groupsOf } from '../../support/lists.ts';
import { isHeadless } from '../kinds.ts';
import type { ServedPort, Target, Workload } from '../types.ts';
import { describeServing } from './endpoints.ts';
import { isForClients, mayBeHttp, type Choice, type Entrance } from './entrance.ts';
import { isAuxiliary, isTcp } from './ports.ts';

/** A port as people know it: by its name in the Service, or else by its number there. */
export const portName = ({ service, serving }: Pick<ServedPort, 'service' | 'serving'>): string =>
  service?.portName ?? String(service?.port ?? serving?.port);

/** Sorts the ports beside the main one into those that take users' traffic, and those that are left out. */
export function sortOtherPorts(
  workload: Workload,
  entrances: Entrance[],
  main: Entrance | undefined,
  choice: Choice,
  metricsPort: number | undefined,
): Pick<Target, 'otherPorts' | 'portsLeftOut'> {
  function whyLeftOut(entrance: Entrance): string | undefined {
    const { service, podPort, routes } = entrance;
    if (!podPort) return 'whose targetPort no container has';
    if (choice.port !== undefined) return 'since --port names another';
    if (choice.service !== undefined && service !== main?.service) return 'since --service names another Service';
    const serviceIsAuxiliary = service !== main?.service && isAuxiliary(service?.object.metadata.name);
    if (routes.length === 0 && (!isForClients(entrance) || serviceIsAuxiliary || podPort.port === metricsPort))
      return 'which is for metrics or administration';
    if (!mayBeHttp(entrance)) return 'which is not HTTP';
    return main && isHeadless(entrance.service) && !isHeadless(main.service)
      ? 'which only a headless Service has'
      : undefined;
  }

  const byPodPort = groupsOf(
    entrances.filter(({ podPort }) => main?.service && podPort?.port !== main.podPort?.port),
    (entrance) => entrance.podPort?.port ?? entrance,
  );
  const sorted: ReturnType<typeof sortOtherPorts> = { otherPorts: [], portsLeftOut: [] };
  for (const alike of byPodPort.values()) {
    const entrance = alike.find((each) => !whyLeftOut(each)) ?? alike[0];
    const [served, reason] = [describeServing(workload, entrance), whyLeftOut(entrance)];
    if (reason) sorted.portsLeftOut.push({ name: portName(served), reason });
    else sorted.otherPorts.push(served);
  }
  const servicePorts = new Set(entrances.flatMap(({ service }) => service?.object.spec?.ports ?? []));
  for (const { name, port } of servicePorts.values().filter((each) => !isTcp(each)))
    sorted.portsLeftOut.push({ name: name ?? String(port), reason: 'which is not TCP' });
  return sorted;
}
