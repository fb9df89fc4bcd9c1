import { readFile } from 'node:fs/promises';
import type { KubeConfig } from '@kubernetes/client-node';
import { execa } from 'execa';
import { messageOf, SetupError } from '../../support/errors.ts';

type Authenticator = Parameters<KubeConfig['addAuthenticator']>[0];

export interface LoginPlugin {
  apiVersion?: string;
  command: string;
  args?: string[] | null;
  env?: { name: string; value: string }[] | null;
  interactiveMode?: 'Never' | 'IfAvailable' | 'Always';
  installHint?: string;
}

export interface Credential {
  token?: string;
  clientCertificateData?: string;
  clientKeyData?: string;
  expirationTimestamp?: string;
}

/** Such a file is rotated, so it is read again each minute. */
export const readToken = async (file: string): Promise<Credential> => ({
  token: (await readFile(file, 'utf8')).trim(),
  expirationTimestamp: new Date(Date.now() + 60_000).toISOString(),
});

/** The plugin has the terminal, so that it can show a code or ask for one. The client would give it none. */
export async function runPlugin(plugin: LoginPlugin, cluster: object): Promise<Credential> {
  const { apiVersion, command, args, env, interactiveMode, installHint = '' } = plugin;
  const interactive = interactiveMode !== 'Never' && process.stdin.isTTY === true;
  const { stdout, failed, exitCode } = await execa(command, args ?? [], {
    env: {
      ...Object.fromEntries((env ?? []).map(({ name, value }) => [name, value])),
      KUBERNETES_EXEC_INFO: JSON.stringify({ apiVersion, kind: 'ExecCredential', spec: { interactive, cluster } }),
    },
    stdin: interactive ? 'inherit' : 'ignore',
    stderr: 'inherit',
    reject: false,
  });
  // What it printed may be a credential, so none of that goes into an error.
  if (failed) throw new Error(`${command} ${exitCode ? `exited with ${exitCode}` : 'cannot be run'}. ${installHint}`);
  const credential = await Promise.try(() => (JSON.parse(stdout) as { status?: Credential }).status).catch(() => {});
  if (!credential) throw new Error(`${command} printed no credential.`);
  return credential;
}

/** Logs in once for all calls, and again when the credential has expired. */
export function authenticator(login: () => Promise<Credential>): Authenticator {
  let latest: Promise<Credential | undefined> = Promise.resolve(undefined);
  const unlessExpired = (held: Credential | undefined): Credential | undefined =>
    Date.parse(held?.expirationTimestamp ?? '') <= Date.now() ? undefined : held;
  return {
    isAuthProvider: () => true,
    async applyAuthentication(user, options) {
      const credential = latest.then((held) => unlessExpired(held) ?? login());
      latest = credential.catch(() => undefined);
      const { token, clientCertificateData, clientKeyData } = await credential.catch((cause: unknown) => {
        throw new SetupError(`The login of ${user.name} failed: ${messageOf(cause)}`.trim(), { cause });
      });
      if (token) options.headers = { ...(options.headers as object), Authorization: `Bearer ${token}` };
      if (clientCertificateData) Object.assign(options, { cert: clientCertificateData, key: clientKeyData });
    },
  };
}
