import type { V1Container } from '@kubernetes/client-node';
import { narrow } from '../manifests/target/choose.ts';
import { entrancesOf, isForClients, mayBeHttp, portNames, type Entrance } from '../manifests/target/entrance.ts';
import { declaredPorts, isTcp, type PodPort } from '../manifests/target/ports.ts';
import type { Route } from '../manifests/target/routes.ts';
import type { Manifest, Service, Workload } from '../manifests/types.ts';

/** The ports of the Services. With no Service to go by, each declared port stands for one. */
export const entrancesTo = (
  workload: Workload,
  services: Manifest<Service>[] | undefined,
  routes: Route[],
): Entrance[] =>
  services?.flatMap((service) => entrancesOf(workload, service, routes)) ??
  declaredPorts(workload.spec.template.spec).map((podPort) => ({ podPort, routes: [] }));

/** A scraper or a kubelet that misses one answer loses nothing. An admin port or a webhook has clients that do. */
const onlyWatches = (entrance: Entrance): boolean =>
  entrance.routes.length === 0 &&
  !isForClients(entrance) &&
  !portNames(entrance).some((name) => /admin|webhook|management|mgmt/.test(name));

/** The containers that take traffic, each with its port. */
export function servingContainers(
  workload: Workload,
  services: Manifest<Service>[] | undefined,
  entrances: Entrance[],
): Map<V1Container, PodPort | undefined> {
  // An exporter beside the server needs no hook and no probes of its own.
  const used = narrow(
    entrances.filter((entrance) => !onlyWatches(entrance)),
    [isForClients],
  );
  const ports = used.flatMap(({ podPort }) => podPort ?? []);
  if (ports.length > 0)
    return new Map(
      [...Map.groupBy(ports, ({ container }) => container)].map(([container, [first]]) => [container, first]),
    );
  // A Service with no ports, ports that are all UDP, or a targetPort that no container has.
  const { containers } = workload.spec.template.spec;
  const takesTraffic = ({ ports: declared = [] }: V1Container): boolean =>
    used.length > 0 || (entrances.length === 0 && (services ? services.length > 0 : !declared.every(isTcp)));
  return new Map(
    containers
      .filter(takesTraffic)
      .slice(0, 1)
      .map((container) => [container, undefined]),
  );
}

const datastoreImage =
  /(^|\/)(postgres(ql)?|mysql|mariadb|redis|valkey|mongo(db)?|memcached|(cp-)?kafka|rabbitmq|nats|elasticsearch|opensearch|etcd|cassandra|zookeeper|minio|clickhouse-server)([:@][^/]*)?$/;

/** A second pod of a database, a cache or a broker would hold other data than the first. */
export function isDatastore(serving: Iterable<V1Container>, entrances: Entrance[]): boolean {
  const forClients = entrances.filter(isForClients);
  return (
    (forClients.length > 0 && !forClients.some(mayBeHttp)) ||
    Iterator.from(serving).some(({ image = '' }) => datastoreImage.test(image))
  );
}
