import { existsSync, statSync } from 'node:fs';
import { failsGate } from '../lint/index.ts';
import { lintRepository, type RepositoryResult } from '../lint/repository.ts';
import { lagPresets, parseLag } from '../manifests/lag.ts';
import { readApart, type Part } from '../manifests/read/apart.ts';
import { findSources } from '../manifests/read/sources.ts';
import { readText } from '../manifests/read/text.ts';
import { standard, type Gate } from '../policy/standard.ts';
import { formatFindings, formatLintSummary } from '../report/findings.ts';
import { githubAnnotations } from '../report/github.ts';
import { toSarif } from '../report/sarif.ts';
import { settingsFile } from '../scenario/settings-name.ts';
import type { Settings } from '../settings/read.ts';
import { InputError } from '../support/errors.ts';
import { save } from '../support/save.ts';
import { toJson } from '../support/text.ts';
import { exitCodes } from './exit-codes.ts';

export interface LintFlags {
  values?: string[];
  set?: string[];
  exclude?: string[];
  lag?: string;
  gate?: Gate;
  json?: boolean;
  /** A file to write, or true for stdout. */
  sarif?: string | boolean;
}

export async function lintCommand(inputs: string[], flags: LintFlags): Promise<number> {
  const { json, sarif } = flags;
  if (json && sarif === true) throw new InputError('--json and --sarif both print to stdout. Give --sarif a file.');
  // In `lint --sarif a.yaml b.yaml`, the flag takes the first manifest for its file.
  if (typeof sarif === 'string' && (await isManifest(sarif))) {
    throw new InputError(
      `--sarif would overwrite ${sarif}. Put the manifests before --sarif, or give it a .sarif file.`,
    );
  }
  const { manifests, reading, lagMs, policy } = optionsOf(inputs, flags, await lintSettings());
  const read = await readApart(manifests, reading);
  const result = lintRepository(read, lagMs, policy);
  if (result.checked.length === 0) throw new InputError(whyNothingChecked(result, read.parts));

  if (typeof sarif === 'string') await save('--sarif', sarif, toJson(toSarif(result)));
  const document = sarif === true ? toSarif(result) : json && result;
  if (document) process.stdout.write(toJson(document));

  const people = document ? process.stderr : process.stdout;
  if (process.env.GITHUB_ACTIONS) people.write(githubAnnotations(result.findings, result.unreadable));
  people.write(formatFindings(result, people) + formatLintSummary(result, policy.gate, people));
  if (result.unreadable.length > 0) return exitCodes.input;
  return result.findings.some((finding) => failsGate(finding, policy.gate)) ? exitCodes.fail : exitCodes.pass;
}

async function lintSettings(): Promise<Settings | undefined> {
  // Their schema takes longer to load than a plain file takes to lint.
  if (!existsSync(settingsFile)) return undefined;
  const fields = ['lag', 'policy', 'target.manifests', 'target.exclude', 'target.values', 'target.set'];
  return (await import('../settings/read.ts')).readSettings(settingsFile, fields);
}

/** The settings, with the command line laid over them. */
function optionsOf(inputs: string[], flags: LintFlags, settings: Settings | undefined) {
  const { target, lag, policy = standard } = settings?.parsed ?? {};
  const manifests = inputs.length > 0 ? inputs : (settings?.manifests() ?? []);
  if (manifests.length === 0)
    throw new InputError(`Name the manifests to lint, or list them under target.manifests in ${settingsFile}.`);
  const lagMs = flags.lag === undefined ? lag : parseLag(flags.lag);
  if (flags.lag !== undefined && lagMs === undefined) {
    const presets = Object.keys(lagPresets).join(', ');
    throw new InputError(`--lag: "${flags.lag}" is neither a duration nor one of ${presets}.`);
  }
  const exclude = [...(target?.exclude ?? []), ...(flags.exclude ?? [])];
  const ofCharts = target && findSources(manifests, exclude).some(({ type }) => type === 'chart') ? target : undefined;
  const reading = { exclude, values: flags.values ?? ofCharts?.values, set: flags.set ?? ofCharts?.set };
  return { manifests, reading, lagMs, policy: { ...policy, gate: flags.gate ?? policy.gate } };
}

function whyNothingChecked({ skipped, unreadable }: RepositoryResult, parts: Part[]): string {
  if (unreadable.length > 0) return unreadable.map(({ message }) => message).join('\n');
  const kinds = [...new Set(parts.flatMap(({ manifests }) => manifests.map(({ object }) => object.kind)))].join(', ');
  const reasons = skipped
    .slice(0, 10)
    .map(({ file, line, kind, name, reason }) => `\n${file}:${line}: ${kind} ${name} ${reason}.`);
  return `No workload was checked: the input has no whole pod template, only ${kinds}.${reasons.join('')}`;
}

const isManifest = async (file: string): Promise<boolean> =>
  Boolean(statSync(file, { throwIfNoEntry: false })?.isFile() && (await readText(file, /apiVersion"?\s*:/)));
