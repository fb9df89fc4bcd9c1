import { globSync, readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { isRecord } from '../manifests/fields.ts';
import { readText } from '../manifests/read/text.ts';
import { parseYaml } from '../manifests/read/yaml.ts';
import { packagePath } from '../support/package.ts';
import { inParallel } from '../support/parallel.ts';
import { isCode } from './code.ts';
import { settingsFile } from './settings-name.ts';

export const builtInNames = (): string[] =>
  readdirSync(packagePath('dist/scenarios')).map((file) => basename(file, '.js'));

/** Whether a file holds a scenario. One that does not is never run as code. */
async function isScenarioFile(file: string): Promise<boolean> {
  if (/\.(test|spec|d)\.m?[jt]s$/.test(file)) return false;
  const text = await readText(file);
  if (isCode(file)) return /\bdefineScenario\b/.test(text) && /\bexport default\b/.test(text);
  if (!/\b(target|faults)["']?\s*:/.test(text)) return false;
  try {
    return parseYaml(text, file).some(
      ({ value }) => isRecord(value) && !('apiVersion' in value) && (isRecord(value.target) || 'faults' in value),
    );
  } catch {
    // A broken scenario must be reported, and a chart's template passed over.
    return /^\s*"?(manifests|faults)"?\s*:|^target\s*:/m.test(text) && !/^apiVersion\s*:/m.test(text);
  }
}

/** The files of a folder, or the one file, that hold a scenario. */
export async function scenarioFilesIn(path: string): Promise<string[]> {
  const find = (): string[] =>
    globSync('**/*.{ts,mts,js,mjs,yaml,yml,json}', { cwd: path, exclude: ['**/node_modules', `**/${settingsFile}`] });
  const files = statSync(path).isDirectory()
    ? find()
        .toSorted()
        .map((name) => join(path, name))
    : [path];
  const marks = await inParallel(files, 16, isScenarioFile);
  return files.filter((_, index) => marks[index]);
}
