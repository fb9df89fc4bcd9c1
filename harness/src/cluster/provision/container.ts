import { execa } from 'execa';
import { InputError, messageOf, SetupError } from '../../support/errors.ts';
import { runProgram, tryProgram } from '../../support/process.ts';
import { dockerEndpoint } from './docker.ts';
import { fetchImages } from './images.ts';
import { parseProcessStatus, parseStamped } from '../observe/inspect.ts';
import { marked, newRunId } from '../api/owner.ts';

export interface ContainerOptions {
  image: string;
  /** By default, the one that the image exposes. */
  port?: number;
  env: Record<string, string>;
  command: string[];
}

interface Ended {
  code: number;
  reason: string;
  stamp: string;
}

/** One container in Docker, with no cluster. Disposing of it removes it. */
export interface Container extends AsyncDisposable {
  /** Its own port, which `address` leads to. */
  port: number;
  address: { host: string; port: number };
  exited: Promise<Ended>;
  /** Undefined if that cannot be told, or the image's stop signal is not SIGTERM. */
  firstProcess(): Promise<ReturnType<typeof parseProcessStatus>>;
  /** Sends the image's stop signal, and SIGKILL after the grace period. */
  stop(graceSeconds: number): Promise<Ended>;
  logs(): Promise<{ stamp: string; line: string }[]>;
}

interface ImageConfig {
  ExposedPorts?: Record<string, object>;
  StopSignal?: string;
}

async function loadTestcontainers() {
  // testcontainers knows nothing of Docker's contexts, which is how Colima and others name their engine.
  process.env.DOCKER_HOST ||= await dockerEndpoint();
  // Its reaper is a privileged container from a registry. no502 removes its own, and `cleanup` that of a killed run.
  process.env.TESTCONTAINERS_RYUK_DISABLED ??= 'true';
  return import('testcontainers');
}

export async function startContainer(
  { image, port: given, env, command }: ContainerOptions,
  signal: AbortSignal,
): Promise<Container> {
  const [{ GenericContainer, Wait }] = await Promise.all([loadTestcontainers(), fetchImages([image], signal)]);
  const config = JSON.parse(
    await runProgram('docker', ['image', 'inspect', '--format={{json .Config}}', image]),
  ) as ImageConfig;
  const exposed = Object.keys(config.ExposedPorts ?? {}).map((each) => Number.parseInt(each));
  const port = given ?? (exposed.length === 1 ? exposed[0]! : undefined);
  if (!port)
    throw new InputError(
      `Image ${image} exposes ${exposed.length > 0 ? `the ports ${exposed.join(', ')}` : 'no port'}. Choose one with --port.`,
    );

  const runId = newRunId();
  const name = `no502-preflight-${process.pid}-${runId}`;
  const remove = async (): Promise<void> => void (await tryProgram('docker', ['rm', '--force', '--volumes', name]));
  // The warm-up does the waiting, with the real request.
  const definition = new GenericContainer(image)
    .withName(name)
    .withLabels(marked({}, runId).labels!)
    .withExposedPorts(port)
    .withEnvironment(env)
    .withWaitStrategy(Wait.forAll([]));
  const started = await (command.length > 0 ? definition.withCommand(command) : definition)
    .start()
    .catch(async (cause: unknown) => {
      const said = (await execa('docker', ['logs', '--tail=5', name], { all: true, reject: false })).all;
      await remove();
      throw new SetupError(`The container did not start: ${messageOf(cause)}\n${said}`.trim(), { cause });
    });

  const exited = runProgram('docker', ['wait', name]).then(async (): Promise<Ended> => {
    const [code, oom, stamp] = (
      await runProgram('docker', [
        'inspect',
        '--format={{.State.ExitCode}} {{.State.OOMKilled}} {{.State.FinishedAt}}',
        name,
      ])
    ).split(' ');
    return {
      code: Number(code),
      reason: oom === 'true' ? 'OOMKilled' : code === '0' ? 'Completed' : 'Error',
      stamp: stamp!,
    };
  });
  return {
    port,
    address: { host: started.getHost().replace(/^localhost$/, '127.0.0.1'), port: started.getMappedPort(port) },
    exited: exited.catch(() => new Promise<never>(() => {})),
    async firstProcess() {
      if (config.StopSignal && !/^(SIG)?TERM$|^15$/.test(config.StopSignal)) return undefined;
      return parseProcessStatus((await started.exec(['cat', '/proc/1/status']).catch(() => undefined))?.stdout ?? '');
    },
    async stop(graceSeconds) {
      const interrupted = new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
      await Promise.race([started.stop({ timeout: graceSeconds * 1000, remove: false }), interrupted]);
      return exited;
    },
    async logs() {
      const { all } = await execa('docker', ['logs', '--timestamps', '--tail=40', name], { all: true, reject: false });
      return all.split('\n').flatMap((stamped) => parseStamped(stamped) ?? []);
    },
    [Symbol.asyncDispose]: remove,
  };
}
