import type { CoreV1Event, KubernetesObject, V1EndpointSlice, V1Service } from '@kubernetes/client-node';
import type { Recording } from '../../timeline/timeline.ts';
import { pathOf } from '../api/api.ts';
import { watch, type Watcher } from '../api/watch.ts';
import type { Cluster } from '../provision/cluster.ts';
import type { Stored, StoredPod } from '../api/stored.ts';

/** Is told of every change in a namespace, whichever workload it is about. */
export interface Listener {
  recording: Recording;
  /** The Services whose endpoints it needs. */
  services: string[];
  pod(pod: StoredPod, gone: boolean): void;
  event(event: CoreV1Event): void;
  slice(slice: V1EndpointSlice, gone: boolean): void;
  /** Services are watched only for a listener that has this. */
  service?(this: void, service: V1Service, gone: boolean): void;
}

/** One watch of each resource serves all the listeners of a namespace. */
export async function watchNamespace(
  cluster: Cluster,
  namespace: string,
  listeners: Listener[],
  signal: AbortSignal,
): Promise<void> {
  const each = (act: (listener: Listener) => unknown): void => listeners.forEach(act);
  function follow<T extends Stored<KubernetesObject>>(
    what: string,
    path: string,
    query: Record<string, string>,
    changed: Watcher<T>['changed'],
  ) {
    const missed = (): void => {
      // The watch of events gets no bookmarks, so it expires in any long quiet stretch. The new list still has every event.
      if (what !== 'events')
        each(({ recording }) =>
          recording.record('gap', { reason: `The watch of ${what} expired, and changes were missed.` }),
        );
    };
    const failed = (reason: string): void =>
      each(({ recording }) =>
        recording.record('halt', {
          why: 'environment',
          reason: `The watch of ${what} lost the API server: ${reason}.`,
        }),
      );
    return watch<T>(cluster.api.until(signal), path, query, { changed, missed, failed }, signal);
  }
  const services = [...new Set(listeners.flatMap((listener) => listener.services))];
  await Promise.all([
    follow<StoredPod>('pods', pathOf(namespace, 'pods'), {}, (pod, gone) =>
      each((listener) => listener.pod(pod, gone)),
    ),
    follow<Stored<CoreV1Event>>(
      'events',
      pathOf(namespace, 'events'),
      { fieldSelector: 'type=Warning' },
      (event, gone) => {
        const stamp = event.lastTimestamp ?? event.eventTime ?? new Date();
        each((listener) => !gone && listener.recording.timeOf(stamp) >= -1000 && listener.event(event));
      },
    ),
    services.length > 0 &&
      follow<Stored<V1EndpointSlice>>(
        'endpoints',
        `/apis/discovery.k8s.io/v1/namespaces/${namespace}/endpointslices`,
        { labelSelector: `kubernetes.io/service-name in (${services.join()})` },
        (slice, gone) => each((listener) => listener.slice(slice, gone)),
      ),
    listeners.some(({ service }) => service) &&
      follow<Stored<V1Service>>('services', pathOf(namespace, 'services'), {}, (service, gone) =>
        each((listener) => listener.service?.(service, gone)),
      ),
  ]);
}
