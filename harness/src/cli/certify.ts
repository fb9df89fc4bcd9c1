import { existsSync, statSync } from 'node:fs';
import { formatCertificate } from '../report/certificate.ts';
import { formatResult } from '../report/terminal.ts';
import { certify } from '../commands/certify/index.ts';
import { builtInNames, scenarioFilesIn } from '../scenario/find.ts';
import { settingsFile } from '../scenario/settings-name.ts';
import { readSettings } from '../settings/read.ts';
import { InputError } from '../support/errors.ts';
import { exitCodeOf } from './exit-codes.ts';
import type { Flags } from './flags.ts';
import { pointTo, print } from './output.ts';
import { scenarioOfInputs } from './project.ts';
import { scenariosOfFiles, withPrepared } from './scenarios.ts';

/** With its database, the sample can also show the rules about that. */
const sampleExtras = ['database', 'database-down'];

const isScenario = async (input: string): Promise<boolean> =>
  builtInNames().includes(input) ||
  (statSync(input, { throwIfNoEntry: false }) !== undefined && (await scenarioFilesIn(input)).length > 0);

export async function certifyCommand(inputs: string[], flags: Flags): Promise<number> {
  const kinds = new Set(await Promise.all(inputs.map(isScenario)));
  if (kinds.size > 1) throw new InputError('certify takes scenarios or manifests, and these inputs mix the two.');
  const settings = kinds.has(true) ? undefined : await readSettings();
  const isSample = inputs.length === 0 && !existsSync(settingsFile);
  const scenarios =
    settings && !isSample
      ? [scenarioOfInputs(inputs, flags, settings)]
      : await scenariosOfFiles(isSample ? ['sample'] : inputs, flags);
  const extras = isSample && !flags.context ? await scenariosOfFiles(sampleExtras, {}) : [];
  return withPrepared([...scenarios, ...extras], flags, async (all, clusters, options) => {
    const { result, folder } = await certify(
      all.slice(0, scenarios.length),
      all.slice(scenarios.length),
      clusters,
      options,
    );
    print(
      flags,
      result,
      (stream) =>
        `\n${formatResult(result, stream)}\n${formatCertificate(result.certificate, stream)}${pointTo('Certificate', folder, 'certificate.html', stream)}`,
    );
    return exitCodeOf(result);
  });
}
