import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import type { KubeConfig } from '@kubernetes/client-node';
import { readText } from '../../manifests/read/text.ts';
import { parseYaml } from '../../manifests/read/yaml.ts';
import { InputError } from '../../support/errors.ts';
import { kubernetes } from './api.ts';
import { authenticator, readToken, runPlugin, type LoginPlugin } from './login.ts';
import { proxyFor } from './proxy.ts';

interface Sections {
  context: { cluster?: string; user?: string };
  cluster: { server?: string; 'certificate-authority'?: string };
  user: { exec?: LoginPlugin | null; tokenFile?: string; 'client-certificate'?: string; 'client-key'?: string };
}

type Written = { [Section in keyof Sections as `${Section}s`]?: ({ name: string } & Partial<Sections>)[] | null };

const inPod = '/var/run/secrets/kubernetes.io/serviceaccount/token';

/** One context of the user's kubeconfig, by kubectl's rules: a missing file is passed over, and the first of a name wins. */
export async function loadContext(name: string): Promise<KubeConfig> {
  const paths = (process.env.KUBECONFIG || join(homedir(), '.kube', 'config')).split(delimiter).filter(existsSync);
  const [{ KubeConfig }, ...files] = await Promise.all([kubernetes(), ...paths.map(readKubeconfig)]);
  const config = new KubeConfig();
  if (files.length === 0 && name === 'inClusterContext' && existsSync(inPod)) return (config.loadFromCluster(), config);

  const all = <Section extends keyof Sections>(section: Section) =>
    files.flatMap(({ written, folder }) =>
      (written[`${section}s`] ?? []).map((each) => ({ name: each.name, fields: each[section], folder })),
    );
  function find<Section extends keyof Sections>(section: Section, wanted: string | undefined) {
    const found = all(section).find((each) => each.name === wanted);
    if (found) return { ...found, fields: (found.fields ?? {}) as Sections[Section] };
    const known = [...new Set(all(section).map((each) => each.name))];
    throw new InputError(`The kubeconfig has no ${section} "${wanted ?? ''}". It has: ${known.join(', ') || 'none'}.`);
  }

  const context = find('context', name).fields;
  const cluster = find('cluster', context.cluster);
  if (!URL.canParse(cluster.fields.server ?? ''))
    throw new InputError(`In the kubeconfig, the server of cluster "${cluster.name}" is not a URL.`);
  const user = context.user ? find('user', context.user) : { name: 'anonymous', fields: {}, folder: '.' };
  const { exec, tokenFile, ...credentials }: Sections['user'] = user.fields;
  config.loadFromString(
    JSON.stringify({
      'current-context': name,
      contexts: [{ name, context: { ...context, user: user.name } }],
      clusters: [
        {
          name: cluster.name,
          cluster: { 'proxy-url': proxyFor(cluster.fields.server!), ...withPathsFrom(cluster.folder, cluster.fields) },
        },
      ],
      users: [{ name: user.name, user: withPathsFrom(user.folder, credentials) }],
    }),
  );
  if (tokenFile) config.addAuthenticator(authenticator(() => readToken(resolve(user.folder, tokenFile))));
  else if (exec) {
    const command = exec.command.includes('/') ? resolve(user.folder, exec.command) : exec.command;
    config.addAuthenticator(authenticator(() => runPlugin({ ...exec, command }, cluster.fields)));
  }
  return config;
}

async function readKubeconfig(path: string): Promise<{ written: Written; folder: string }> {
  return { written: parseYaml(await readText(path), path)[0]?.value ?? {}, folder: dirname(path) };
}

const pathFields = new Set(['certificate-authority', 'client-certificate', 'client-key']);

const withPathsFrom = (folder: string, fields: object): object =>
  Object.fromEntries(
    Object.entries(fields).map(([key, value]: [string, string]) => [
      key,
      pathFields.has(key) && value ? resolve(folder, value) : value,
    ]),
  );
