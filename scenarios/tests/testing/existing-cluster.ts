import { readFileSync } from 'node:fs';
import { afterAll, beforeAll } from 'vitest';
import { no502 } from './cli.ts';
import { apiPort, kubeconfig, kubectl } from './cluster.ts';

/** A second kind cluster for one test file, which no502 knows only as the context `test`. */
export function existingCluster(name) {
  const cluster = `no502-run-${process.pid}-${name}`;
  beforeAll(() => no502(['cluster', 'up'], { env: { NO502_CLUSTER: cluster } }));
  afterAll(() => no502(['cluster', 'down'], { env: { NO502_CLUSTER: cluster } }));

  /** The options of a command that runs with one role of k8s/rbac and no more, or with none. */
  async function under(role, namespace) {
    const inIt = (args, input?) => kubectl(cluster, ['--namespace', namespace, ...args], input);
    const user = role ?? 'nobody';
    await inIt(['create', 'serviceaccount', user]);
    if (role) {
      const [kind, name] = (
        await inIt(['apply', '--filename=-', '--output=name'], readFileSync(`k8s/rbac/${role}.yaml`))
      ).split(/\..*\//);
      await inIt(['create', `${kind}binding`, user, `--${kind}=${name}`, `--serviceaccount=${namespace}:${user}`]);
    }
    return {
      env: { KUBECONFIG: await kubeconfig(cluster, await apiPort(cluster), await inIt(['create', 'token', user])) },
    };
  }
  return { cluster, under };
}
