import { preflight } from '../commands/preflight/index.ts';
import { parseDuration } from '../support/duration.ts';
import { InputError } from '../support/errors.ts';
import { pairs, scenarioOfFlags, wholeNumber, type Flags } from './flags.ts';
import { interruptible } from './interrupt.ts';
import { printRun, runOptionsOf } from './scenarios.ts';

export function preflightCommand(image: string, command: string[], flags: Flags): Promise<number> {
  const { grace = '30s', readyPath } = flags;
  const graceMs = parseDuration(grace);
  if (!graceMs) throw new InputError(`--grace: "${grace}" is not a duration above zero, such as 30s.`);
  if (readyPath?.startsWith('/') === false) throw new InputError('--ready-path: a path starts with /.');
  const scenario = scenarioOfFlags({ manifests: [image] }, flags);
  const port = flags.port === undefined ? undefined : wholeNumber('--port', flags.port);
  const given = { image, command, port, env: pairs('--env', flags.env, '=') ?? {}, graceMs, readyPath, scenario };
  return interruptible(async (signal) =>
    printRun(await preflight(given, { ...runOptionsOf(flags, signal), signal }), flags),
  );
}
