import { writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { execa } from 'execa';
import { scratch } from './cli.ts';

export const warmName = () => process.env.NO502_CLUSTER || 'no502';

/** kubectl as the cluster's administrator. It runs on the node, so the host needs none. */
export async function kubectl(cluster, args, input = '') {
  const command = ['exec', '-i', `${cluster}-control-plane`, 'kubectl', '--kubeconfig=/etc/kubernetes/admin.conf'];
  return (await execa('docker', [...command, ...args], { input })).stdout;
}

export const getJson = async (cluster, args) => JSON.parse(await kubectl(cluster, ['get', '--output=json', ...args]));

export const containerNames = async () => (await execa('docker', ['ps', '--all', '--format={{.Names}}'])).stdout;

/** Runs `ctr tasks VERB` on a container of a pod. */
export async function onTask(cluster, pod, container, verb) {
  const id = pod.status.containerStatuses.find(({ name }) => name === container).containerID.split('//')[1];
  await execa('docker', ['exec', `${cluster}-control-plane`, 'ctr', '--namespace=k8s.io', 'tasks', ...verb, id]);
}

export async function apiPort(cluster) {
  return Number((await execa('docker', ['port', `${cluster}-control-plane`, '6443'])).stdout.split(':').at(-1));
}

/** A kubeconfig file whose one context, `test`, reaches the cluster on `port`: with a token, or as its administrator. */
export async function kubeconfig(cluster, port, token) {
  const config = JSON.parse(await kubectl(cluster, ['config', 'view', '--raw', '--output=json']));
  config.clusters[0].cluster.server = `https://127.0.0.1:${port}`;
  config.contexts[0].name = 'test';
  if (token) config.users[0].user = { token };
  const file = join(scratch(), 'config');
  writeFileSync(file, JSON.stringify({ ...config, 'current-context': '' }));
  return file;
}

/** A relay to a loopback port, whose connections can be cut. */
export async function relay(port) {
  const sockets = new Set();
  let open = true;
  const server = createServer((client) => {
    if (!open) return client.destroy();
    const upstream = connect(port, '127.0.0.1');
    for (const [one, other] of [
      [client, upstream],
      [upstream, client],
    ]) {
      sockets.add(one);
      one
        .on('error', () => {})
        .on('close', () => other.destroy())
        .pipe(other);
    }
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  const cut = () => {
    open = false;
    for (const socket of sockets) socket.destroy();
  };
  return {
    port: server.address().port,
    cut,
    mend: () => (open = true),
    [Symbol.dispose]: () => (cut(), server.close()),
  };
}
