import { table } from '../report/layout.ts';
import { runPrepared } from '../run/suite.ts';
import { builtInNames } from '../scenario/find.ts';
import type { ParsedScenario } from '../scenario/schema.ts';
import { readSettings } from '../settings/read.ts';
import { InputError } from '../support/errors.ts';
import { exitCodes } from './exit-codes.ts';
import type { Flags } from './flags.ts';
import { print } from './output.ts';
import { scenarioOfInputs } from './project.ts';
import { printRun, scenariosOfFiles, withPrepared } from './scenarios.ts';

export const runAll = (scenarios: ParsedScenario[], flags: Flags): Promise<number> =>
  withPrepared(scenarios, flags, async (preparedScenarios, clusters, options) =>
    printRun(await runPrepared(preparedScenarios, clusters, options), flags),
  );

export const verifyCommand = async (inputs: string[], flags: Flags): Promise<number> =>
  runAll([scenarioOfInputs(inputs, flags, await readSettings())], flags);

export async function runCommand(inputs: string[], flags: Flags): Promise<number> {
  const fallback = flags.list || flags.filter || flags.shard ? builtInNames() : ['sample'];
  const scenarios = select(await scenariosOfFiles(inputs.length > 0 ? inputs : fallback, flags), flags);
  if (!flags.list) return runAll(scenarios, flags);
  const listed = scenarios.map(({ name = '', description = '' }) => ({ name, description }));
  print(
    flags,
    { scenarios: listed },
    () => `${table(listed.map(({ name, description }) => [name, description])).join('\n')}\n`,
  );
  return exitCodes.pass;
}

/** Nothing to run is a mistake, never a pass. */
export function select<T extends { name?: string }>(scenarios: T[], { filter = '', shard = '1/1' }: Flags): T[] {
  const [, index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(shard)?.map(Number) ?? [];
  if (index < 1 || index > count) throw new InputError(`--shard: expected a share such as 2/3, not "${shard}".`);
  const named = scenarios.filter(({ name = '' }) => name.includes(filter));
  if (named.length === 0)
    throw new InputError(`No scenario has "${filter}" in its name: ${scenarios.map(({ name }) => name).join(', ')}.`);
  if (named.length < index)
    throw new InputError(`Shard ${shard} is empty, since there are only ${named.length} scenarios.`);
  return named.filter((_, place) => place % count === index - 1);
}
