import { messageOf, SetupError } from '../../support/errors.ts';
import { runProgram } from '../../support/process.ts';

const dockerAdvice = 'Start Docker. On Linux with root and no Docker, use `no502-lab run no502 …`.';

/** The engine's architecture, which proves that there is one. */
export async function dockerArchitecture(): Promise<string> {
  return runProgram('docker', ['version', '--format', '{{.Server.Arch}}'], { timeout: 20_000 }).catch(
    (cause: unknown) => {
      throw new SetupError(`Docker does not answer. ${dockerAdvice}\n${messageOf(cause)}`, { cause });
    },
  );
}

/** For `.catch` after a Docker command. If the engine is down, that is the error to show. */
export async function suspectDocker(error: unknown): Promise<never> {
  await dockerArchitecture();
  throw error;
}

export const linesOf = (output: string): string[] => output.split('\n').filter(Boolean);

/** The engine that the `docker` command talks to. */
export const dockerEndpoint = (): Promise<string> =>
  runProgram('docker', ['context', 'inspect', '--format={{.Endpoints.docker.Host}}']);
