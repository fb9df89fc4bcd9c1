import { createInterface } from 'node:readline/promises';
import { progress } from '../report/progress.ts';
import { formatResult } from '../report/terminal.ts';
import type { ClusterPool } from '../run/cluster-pool.ts';
import type { PreparedScenario } from '../run/prepared.ts';
import { openClusters, prepareAll, type Run, type RunOptions } from '../run/suite.ts';
import { loadScenarios } from '../scenario/files.ts';
import type { ParsedScenario } from '../scenario/schema.ts';
import { InputError } from '../support/errors.ts';
import { asText, plural } from '../support/text.ts';
import { exitCodeOf, exitCodes } from './exit-codes.ts';
import { scenarioOfFlags, wholeNumber, withFlags, type Flags } from './flags.ts';
import { interruptible, orInterrupt } from './interrupt.ts';
import { pointTo, print } from './output.ts';
import { formatPlan, plansOf } from './plan.ts';

export function scenariosOfFiles(inputs: string[], flags: Flags): Promise<ParsedScenario[]> {
  // Alone first, so that a mistake in a flag is not laid at a file's door.
  scenarioOfFlags({ manifests: ['-'] }, flags);
  return loadScenarios(inputs, (scenario) => withFlags(scenario, flags));
}

export const runOptionsOf = (
  { out, context, jobs }: Flags,
  signal: AbortSignal,
  sharesTerminal = false,
): RunOptions => ({
  out,
  context,
  signal,
  jobs: jobs === undefined ? undefined : wholeNumber('--jobs', jobs),
  args: process.argv.slice(2),
  follow: progress(process.stderr, sharesTerminal),
});

/** Reads the scenarios' input, asks before a live workload is touched, and hands over to `command`. */
export function withPrepared(
  scenarios: ParsedScenario[],
  flags: Flags,
  command: (preparedScenarios: PreparedScenario[], clusters: ClusterPool, options: RunOptions) => Promise<number>,
): Promise<number> {
  return interruptible(async (signal) => {
    const options = runOptionsOf(
      flags,
      signal,
      scenarios.some(({ faults }) => faults.some(({ command }) => command)),
    );
    await using clusters = openClusters(options);
    const preparedScenarios = await orInterrupt(prepareAll(scenarios, clusters), signal);
    if (flags.dryRun) {
      print(flags, { scenarios: preparedScenarios.flatMap(plansOf) }, (stream) =>
        preparedScenarios.map((each) => formatPlan(each, stream)).join('\n'),
      );
      return exitCodes.pass;
    }
    for (const prepared of preparedScenarios)
      if (prepared.scenario.target.watch.length > 0) process.stderr.write(`${formatPlan(prepared, process.stderr)}\n`);
    // A login may need the terminal, which the progress takes over.
    if (flags.context) await orInterrupt(clusters.existing(), signal);
    for (const prepared of preparedScenarios)
      if (prepared.scenario.target.live) await orInterrupt(confirm(prepared, flags), signal);
    return await command(preparedScenarios, clusters, options);
  });
}

async function confirm(
  { scenario, namespace, workloads: [{ rate, mostRate, target }] }: PreparedScenario,
  { context, yes }: Flags,
): Promise<void> {
  const steps = [
    `start ${plural(scenario.agents.count, 'agent pod')} there${target.service ? `, and send up to ${(rate ?? mostRate) + scenario.load} requests a second` : ''}`,
    `apply these faults to its pods: ${scenario.faults.map(({ name }) => name).join(', ')}`,
    'remove the agent, and take back its own changes, which rolls the pods once more',
  ];
  const lines = [
    `On the live ${scenario.target.live} in namespace ${namespace} of context ${context}, no502 will:`,
    ...steps.map((step) => `  - ${step}`),
  ];
  process.stderr.write(`${lines.map(asText).join('\n')}\n`);
  if (yes) return;
  if (!process.stdin.isTTY) throw new InputError('There is no terminal to ask on. Add --yes to go ahead.');
  using prompt = createInterface({ input: process.stdin, output: process.stderr });
  prompt.on('SIGINT', () => process.emit('SIGINT'));
  if (!/^y(es)?$/i.test((await prompt.question('Go ahead? [y/N] ')).trim()))
    throw new InputError('Nothing was changed.');
}

export function printRun({ result, folder, unwritten }: Run, flags: Flags): number {
  if (unwritten) process.stderr.write(`no502: ${asText(unwritten)}\n`);
  print(
    flags,
    result,
    (stream) => `\n${formatResult(result, stream)}${pointTo('Report', folder, 'report.html', stream)}`,
  );
  return exitCodeOf(result);
}
