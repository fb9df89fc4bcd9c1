import { awaitDeploy, command } from '../faults/index.ts';
import { parseDuration } from '../support/duration.ts';
import { InputError } from '../support/errors.ts';
import { scenarioOfFlags, type Flags } from './flags.ts';
import { runAll } from './run.ts';

/** `args` are the Services and then the command, which the parser gives as one list. */
export function watchCommand(args: string[], flags: Flags): Promise<number> {
  const words = process.argv.includes('--') ? process.argv.slice(process.argv.indexOf('--') + 1) : [];
  const services = args.slice(0, args.length - words.length);
  const stray = services.find((service) => !/^((svc|services?)\/)?[a-z][a-z\d-]*$/i.test(service));
  if (stray !== undefined || services.length === 0)
    throw new InputError(
      `${stray ?? 'Nothing'} is named to watch. Name a Service as service/NAME, and put the command after --.`,
    );
  if (flags.for !== undefined && !parseDuration(flags.for))
    throw new InputError(`--for: "${flags.for}" is not a duration above zero, such as 10m.`);
  const faults = [
    ...(words.length > 0 ? [command(words)] : []),
    ...(flags.for ? [awaitDeploy({ duration: flags.for })] : []),
  ];
  if (faults.length === 0)
    throw new InputError('Give the command that deploys after --, or --for DURATION if the deploy comes by itself.');
  return runAll([{ ...scenarioOfFlags({ watch: services }, flags), faults }], flags);
}
