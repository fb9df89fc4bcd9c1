import { statSync } from 'node:fs';
import { lint, type LintResult } from '../lint/index.ts';
import { lagPresets, parseLag } from '../manifests/lag.ts';
import type { Manifest } from '../manifests/types.ts';
import { readManifests } from '../manifests/read/read.ts';
import { readText } from '../manifests/read/text.ts';
import { formatFindings, formatLintSummary } from '../report/findings.ts';
import { githubAnnotations } from '../report/github.ts';
import { toSarif } from '../report/sarif.ts';
import { InputError } from '../support/errors.ts';
import { save } from '../support/save.ts';
import { toJson } from '../support/text.ts';

export interface LintFlags {
  values?: string[];
  set?: string[];
  lag?: string;
  json?: boolean;
  /** A file to write, or true for stdout. */
  sarif?: string | boolean;
}

/** `no502 lint`. True when no finding is an error. */
export async function lintCommand(inputs: string[], { values, set, lag, json, sarif }: LintFlags): Promise<boolean> {
  if (json && sarif === true) throw new InputError('--json and --sarif both print to stdout. Give --sarif a file.');
  // In `lint --sarif a.yaml b.yaml`, the flag takes the first manifest for its file.
  if (typeof sarif === 'string' && (await isManifest(sarif))) {
    throw new InputError(
      `--sarif would overwrite ${sarif}. Put the manifests before --sarif, or give it a .sarif file.`,
    );
  }
  const lagMs = lag === undefined ? undefined : parseLag(lag);
  if (lag !== undefined && lagMs === undefined)
    throw new InputError(`--lag: "${lag}" is neither a duration nor one of ${Object.keys(lagPresets).join(', ')}.`);
  const manifests = await readManifests(inputs, { values, set });
  const result = lint(manifests, lagMs);
  if (result.checked.length === 0) throw new InputError(whyNothingChecked(result, manifests));

  if (typeof sarif === 'string') await save('--sarif', sarif, toJson(toSarif(result)));
  const document = sarif === true ? toSarif(result) : json && result;
  if (document) process.stdout.write(toJson(document));

  const people = document ? process.stderr : process.stdout;
  if (process.env.GITHUB_ACTIONS) people.write(githubAnnotations(result.findings));
  people.write(formatFindings(result, people) + formatLintSummary(result, people));
  return result.findings.every(({ severity }) => severity !== 'error');
}

function whyNothingChecked({ skipped }: LintResult, manifests: Manifest[]): string {
  const kinds = [...new Set(manifests.map(({ object }) => object.kind))].join(', ');
  const reasons = skipped
    .slice(0, 10)
    .map(({ file, line, kind, name, reason }) => `\n${file}:${line}: ${kind} ${name} ${reason}.`);
  return `No workload was checked: the input has no whole pod template, only ${kinds}.${reasons.join('')}`;
}

const isManifest = async (file: string): Promise<boolean> =>
  Boolean(statSync(file, { throwIfNoEntry: false })?.isFile() && (await readText(file, /apiVersion"?\s*:/)));
