import { createServer, type AddressInfo, type Socket } from 'node:net';
import { once } from 'node:events';
import type { V1Service, V1ServicePort } from '@kubernetes/client-node';
import type { Address } from '../../../wire/plan.ts';
import { findPort, targetPortOf } from '../../manifests/target/ports.ts';
import { InputError } from '../../support/errors.ts';
import { isReady } from '../observe/pod-state.ts';
import { ignoring, kubernetes, pathOf, selecting, type Api } from './api.ts';
import type { StoredPod } from './stored.ts';

export interface ServicePort {
  namespace: string;
  service: V1Service;
  port: V1ServicePort;
}

/** The port that `name` or `name:port` stands for. `field` is where the scenario gave it. */
export async function findServicePort(api: Api, namespace: string, given: string, field: string): Promise<ServicePort> {
  const [name, wanted] = given.split(':');
  const service = await api.get<V1Service>(pathOf(namespace, 'services', name)).catch(ignoring(404));
  const port = service?.spec?.ports?.find((each) => [undefined, each.name, String(each.port)].includes(wanted));
  if (service && port) return { namespace, service, port };
  throw new InputError(
    `${field}: ${service ? `Service ${name} has no port ${wanted ?? ''}` : `there is no Service ${name} beside the workload`}.`,
  );
}

/** Where a pod reaches it. */
export function addressInCluster({ namespace, service, port }: ServicePort): Address {
  const { clusterIP = 'None' } = service.spec ?? {};
  const host = clusterIP === 'None' ? `${service.metadata?.name}.${namespace}.svc` : clusterIP;
  return { host, port: port.port, tls: port.port === 443 || [port.name, port.appProtocol].includes('https') };
}

/** A port on loopback that leads to a ready pod of the Service, as `kubectl port-forward` gives. */
export async function openTunnel(
  api: Api,
  { namespace, service, port }: ServicePort,
): Promise<Disposable & { host: string; port: number }> {
  const forwarder = new (await kubernetes()).PortForward(api.config);
  const labels = Object.entries(service.spec?.selector ?? {}).map((pair) => pair.join('='));
  const sockets = new Set<Socket>();
  async function forward(socket: Socket): Promise<void> {
    const pod = (await api.list<StoredPod>(pathOf(namespace, 'pods') + selecting(labels.join()))).find(isReady);
    const number = pod && findPort(pod.spec, targetPortOf(port))?.port;
    if (!pod || !number) return void socket.destroy();
    const link = await forwarder.portForward(namespace, pod.metadata.name, [number], socket, null, socket);
    if (typeof link === 'function') return;
    link.on('close', () => socket.destroy());
    socket.on('close', () => link.terminate());
  }
  const server = createServer({ noDelay: true }, (socket) => {
    sockets.add(socket.on('error', () => {}).on('close', () => sockets.delete(socket)));
    forward(socket).catch(() => socket.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    host: '127.0.0.1',
    port: (server.address() as AddressInfo).port,
    [Symbol.dispose]() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
