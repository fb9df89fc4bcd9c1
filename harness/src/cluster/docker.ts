import { messageOf, SetupError } from '../support/errors.ts';
import { runProgram } from '../support/process.ts';

export const dockerAdvice = 'Start Docker. On Linux with root and no Docker, use `no502-lab run no502 …`.';

/** The engine's architecture, which proves that there is one. */
export async function dockerArchitecture(): Promise<string> {
  return runProgram('docker', ['version', '--format', '{{.Server.Arch}}'], { timeout: 20_000 }).catch(
    (cause: unknown) => {
      throw new SetupError(`Docker does not answer. ${dockerAdvice}\n${messageOf(cause)}`, { cause });
    },
  );
}

export const linesOf = (output: string): string[] => output.split('\n').filter(Boolean);
