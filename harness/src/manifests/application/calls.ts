import type { V1ConfigMap, V1Secret } from '@kubernetes/client-node';
import { isWorkload, sameNamespace } from '../kinds.ts';
import { containersOf } from '../pods.ts';
import { settingsOf } from '../references.ts';
import { servicesByWorkload } from '../target/selectors.ts';
import type { KubeObject, Manifest, Service, Workload } from '../types.ts';

export type Calls = Map<Manifest<Workload>, Manifest<Workload>[]>;

function textsIn(object: KubeObject): string[] {
  const { data, stringData } = object as V1ConfigMap & V1Secret;
  const values = Object.values(data ?? {}).map(String);
  return object.kind === 'Secret'
    ? [
        ...values.map((value) => Buffer.from(value, 'base64').toString()),
        ...Object.values(stringData ?? {}).map(String),
      ]
    : values;
}

/** Whatever could be a host's name in a workload's commands, environment, ConfigMaps and Secrets. */
function hostsNamedBy({ object }: Manifest<Workload>, manifests: Manifest[]): Set<string> {
  const texts = [
    ...containersOf(object.spec.template.spec).flatMap(({ command = [], args = [], env = [] }) => [
      ...command,
      ...args,
      ...env.map(({ value = '' }) => value),
    ]),
    ...settingsOf(object, manifests).flatMap((each) => textsIn(each.object)),
  ];
  // A word after one slash is part of a path.
  const hosts = texts.join('\n').matchAll(/(?<![\w.-]|[^/]\/|^\/)([a-z][a-z\d-]*)(\.[a-z\d-]+)?/g);
  return new Set(hosts.flatMap(([both, first = '']) => [first, both]));
}

/** For each workload, the others whose Service it names. An address that is only in its code cannot be seen. */
export function callsIn(manifests: Manifest[]): Calls {
  const workloads = manifests.filter(isWorkload);
  const services = servicesByWorkload(manifests);
  return new Map(
    workloads.map((caller) => {
      const hosts = hostsNamedBy(caller, manifests);
      const isNamed = ({ object }: Manifest<Service>): boolean =>
        hosts.has(
          sameNamespace(object, caller.object)
            ? object.metadata.name
            : `${object.metadata.name}.${object.metadata.namespace}`,
        );
      return [caller, workloads.filter((other) => other !== caller && services.get(other.object)?.some(isNamed))];
    }),
  );
}
