import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { findSources } from '../manifests/read/sources.ts';
import { liveKind } from '../run/live.ts';
import type { ParsedScenario } from '../scenario/schema.ts';
import { settingsFile } from '../scenario/settings-name.ts';
import type { Settings } from '../settings/read.ts';
import type { WrittenSettings } from '../settings/schema.ts';
import { InputError } from '../support/errors.ts';
import { placeholdersIn } from '../traffic/login.ts';
import { scenarioOfFlags, type Flags } from './flags.ts';

const isLive = ([first = '', ...rest]: string[]): boolean =>
  rest.length === 0 && liveKind(first) !== undefined && !existsSync(first);

/** The scenario for manifests, or for one live workload: the project's settings, with the command line laid over them. */
export function scenarioOfInputs(inputs: string[], flags: Flags, settings: Settings): ParsedScenario {
  const own = settings.parsed.target;
  const manifests = inputs.length > 0 ? inputs : settings.manifests();
  if (manifests.length === 0)
    throw new InputError(`Name the manifests to test, or list them under target.manifests in ${settingsFile}.`);
  const isOtherInput = isLive(inputs) || (own.manifests.length > 0 && !areSamePaths(manifests, own.manifests));
  const target = isLive(inputs)
    ? { live: inputs[0], shutdownMetric: own.shutdownMetric }
    : { ...(isOtherInput ? forOtherManifests(settings, manifests) : own), manifests };
  const exclude = isLive(inputs) ? flags.exclude : [...own.exclude, ...(flags.exclude ?? [])];
  const scenario = scenarioOfFlags(
    { ...target, ...(flags.toImage && { from: [], fromValues: [], fromSet: [] }) },
    { ...flags, exclude },
    yieldingTo(flags, settings.written),
  );
  return { ...scenario, mayNameAbsentWorkloads: isOtherInput };
}

/** The settings, less those that would outrank a flag or be refused beside it. */
function yieldingTo(
  { path, protocol, proto, routes, header, body }: Flags,
  settings: WrittenSettings,
): WrittenSettings {
  const kept = { ...settings };
  if ([path, protocol, proto].some((flag) => flag !== undefined)) {
    delete kept.traffic;
    if (placeholdersIn([path, header, body, kept.ledger]).length === 0) delete kept.login;
  }
  if (routes?.includes('url') === false) delete kept.url;
  if (routes?.includes('gateway') === false) delete kept.load;
  return kept;
}

const areSamePaths = (some: string[], others: string[]): boolean =>
  new Set(some.map((path) => resolve(path))).symmetricDifference(new Set(others.map((path) => resolve(path)))).size ===
  0;

/** What still holds of the target when the command line names other manifests than the settings do. */
function forOtherManifests({ parsed: { target } }: Settings, manifests: string[]): object {
  const { images, shutdownMetric, values, set } = target;
  const hasChart = findSources(manifests).some(({ type }) => type === 'chart');
  const from = target.from.filter((version) => version.startsWith('git:'));
  return { images, shutdownMetric, with: target.with, from, ...(hasChart && { values, set }) };
}
