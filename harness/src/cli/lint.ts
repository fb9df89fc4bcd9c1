import { statSync } from 'node:fs';
import { lint } from '../lint/index.ts';
import { cite } from '../manifests/fields.ts';
import { isPatch, isWorkload, titleOf } from '../manifests/kinds.ts';
import { readManifests } from '../manifests/read/read.ts';
import { readText } from '../manifests/read/text.ts';
import { formatFindings, formatLintSummary } from '../report/findings.ts';
import { githubAnnotations } from '../report/github.ts';
import { toSarif } from '../report/sarif.ts';
import { InputError } from '../support/errors.ts';
import { save } from '../support/save.ts';
import { asText, toJson } from '../support/text.ts';

export interface LintFlags {
  values?: string[];
  set?: string[];
  json?: boolean;
  /** A file to write, or true for stdout. */
  sarif?: string | boolean;
}

/** `no502 lint`. True when no finding is an error. */
export async function lintCommand(inputs: string[], { values, set, json, sarif }: LintFlags): Promise<boolean> {
  if (json && sarif === true) throw new InputError('--json and --sarif both print to stdout. Give --sarif a file.');
  // In `lint --sarif a.yaml b.yaml`, the flag takes the first manifest for its file.
  if (typeof sarif === 'string' && (await isManifest(sarif))) {
    throw new InputError(
      `--sarif would overwrite ${sarif}. Put the manifests before --sarif, or give it a .sarif file.`,
    );
  }
  const manifests = await readManifests(inputs, { values, set });
  const result = lint(manifests);

  if (typeof sarif === 'string') await save('--sarif', sarif, toJson(toSarif(result)));
  const document = sarif === true ? toSarif(result) : json && result;
  if (document) process.stdout.write(toJson(document));

  const people = document ? process.stderr : process.stdout;
  const skipped = manifests
    .filter(isPatch)
    .map(
      (patch) =>
        `skipped  ${asText(`${cite(patch)}  ${titleOf(patch.object)}`)} has no selector or no image, as in a kustomize patch.\n\n`,
    );
  if (process.env.GITHUB_ACTIONS) people.write(githubAnnotations(result.findings));
  people.write(
    formatFindings(result, people) +
      skipped.join('') +
      formatLintSummary(result, manifests.filter(isWorkload).length, people),
  );
  return result.findings.every(({ severity }) => severity !== 'error');
}

const isManifest = async (file: string): Promise<boolean> =>
  Boolean(statSync(file, { throwIfNoEntry: false })?.isFile() && (await readText(file, /apiVersion"?\s*:/)));
