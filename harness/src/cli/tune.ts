import { dump } from 'js-yaml';
import { tune } from '../commands/tune/index.ts';
import { patchesOf } from '../commands/tune/patches.ts';
import { changeSources } from '../commands/tune/sources.ts';
import { formatTuning } from '../report/tuning.ts';
import { isAmongInputs } from '../manifests/read/inputs.ts';
import type { PreparedScenario } from '../run/prepared.ts';
import { readSettings } from '../settings/read.ts';
import { InputError } from '../support/errors.ts';
import { save } from '../support/save.ts';
import { exitCodeOf, exitCodes } from './exit-codes.ts';
import type { Flags } from './flags.ts';
import { print } from './output.ts';
import { scenarioOfInputs } from './project.ts';
import { withPrepared } from './scenarios.ts';

export const tuneCommand = async (inputs: string[], flags: Flags): Promise<number> =>
  withPrepared([scenarioOfInputs(inputs, flags, await readSettings())], flags, async ([given], clusters, options) => {
    const prepared = given!;
    const { write, apply = false } = flags;
    await refuseBadOutput(prepared, flags);
    const { folder, revisions, before, after, reasons } = await tune(prepared, clusters, options);
    const { target } =
      prepared.workloads.find((each) => revisions?.some(({ manifest }) => manifest === each.target.workload)) ??
      prepared.workloads[0];
    const [patch = null, ...otherPatches] = revisions ? patchesOf(revisions, target.workload) : [];
    const yaml = patch && [patch, ...otherPatches].map((each) => dump(each)).join('---\n');
    const sources = await changeSources(revisions ?? [], prepared, apply && revisions !== undefined);
    print(flags, { patch, otherPatches, before, after, reasons, ...sources }, (stream) =>
      formatTuning(
        { before, after: revisions?.length === 0 ? null : after, reasons, yaml, folder, ...sources },
        stream,
      ),
    );
    if (yaml && write) await save('--write', write, yaml);
    return patch ? exitCodes.pass : exitCodeOf(after ?? before) || exitCodes.fail;
  });

async function refuseBadOutput({ scenario, written, dependencies }: PreparedScenario, flags: Flags): Promise<void> {
  const { live, manifests, values, with: others, from, fromValues } = scenario.target;
  if (flags.apply && (live || manifests.includes('-')))
    throw new InputError('--apply edits files, and this input has none. Use --write FILE for the patch.');
  const files = [
    ...values,
    ...from,
    ...fromValues,
    ...[flags.proto ?? [], flags.body?.match(/(?<=^@).+/) ?? []].flat(),
    ...[...written, ...dependencies].map(({ file }) => file),
  ];
  if (flags.write && (await isAmongInputs(flags.write, [...manifests, ...others], files)))
    throw new InputError(
      `--write would replace ${flags.write}, which is one of the inputs, with a patch. Name a new file.`,
    );
}
