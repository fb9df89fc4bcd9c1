import { existsSync, globSync, readdirSync, statSync } from 'node:fs';
import { registerHooks } from 'node:module';
import { basename, dirname, extname, isAbsolute, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ZodError } from 'zod';
import { isRecord } from '../manifests/fields.ts';
import { readText } from '../manifests/text.ts';
import type { Path } from '../manifests/types.ts';
import { parseYaml } from '../manifests/yaml.ts';
import { InputError, messageOf } from '../support/errors.ts';
import { packagePath } from '../support/package.ts';
import { inParallel } from '../support/parallel.ts';
import { describeIssue, fieldName, parseScenario } from './parse.ts';
import type { ParsedScenario } from './schema.ts';

export const builtInNames = (): string[] =>
  readdirSync(packagePath('dist/scenarios')).map((file) => basename(file, '.js'));

/** Changes a scenario as it was written, before it is checked. */
type Adjust = (scenario: unknown) => unknown;

const isCode = (file: string): boolean => /\.m?[jt]s$/.test(file);

/** The scenarios in the given files, folders and built-in names. */
export async function loadScenarios(
  inputs: string[],
  adjust: Adjust = (scenario) => scenario,
): Promise<ParsedScenario[]> {
  const scenarios: ParsedScenario[] = [];
  for (const input of inputs) {
    const stats = statSync(input, { throwIfNoEntry: false });
    if (builtInNames().includes(input))
      scenarios.push(...(await loadFile(packagePath('dist/scenarios', `${input}.js`), adjust)));
    else if (stats?.isDirectory()) scenarios.push(...(await loadFolder(input, adjust)));
    else if (stats) scenarios.push(...(await loadFile(input, adjust)));
    else
      throw new InputError(
        `${input} is neither a file nor a built-in scenario. The built-in ones are ${builtInNames().join(', ')}.`,
      );
  }
  return scenarios;
}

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
    globSync('**/*.{ts,mts,js,mjs,yaml,yml,json}', { cwd: path, exclude: ['**/node_modules'] });
  const files = statSync(path).isDirectory()
    ? find()
        .toSorted()
        .map((name) => join(path, name))
    : [path];
  const marks = await inParallel(files, 16, isScenarioFile);
  return files.filter((_, index) => marks[index]);
}

async function loadFolder(folder: string, adjust: Adjust): Promise<ParsedScenario[]> {
  const scenarios: ParsedScenario[] = [];
  for (const file of await scenarioFilesIn(folder)) scenarios.push(...(await loadFile(file, adjust)));
  if (scenarios.length === 0)
    throw new InputError(`${folder} holds no scenario. To test manifests, use \`no502 verify ${folder}\`.`);
  return scenarios;
}

async function loadFile(file: string, adjust: Adjust): Promise<ParsedScenario[]> {
  const text = await readText(file);
  const written = isCode(file) ? await importScenarios(file, text) : parseYaml(text, file, { strict: true });
  if (written.length === 0) throw new InputError(`${file}:1: there is no scenario here.`);
  return written.map(({ value, lineOf }) => {
    if (isRecord(value) && 'apiVersion' in value)
      throw new InputError(`${file}:${lineOf([])}: this is a manifest. Use \`no502 verify ${file}\`.`);
    const locate = (path: Path): string => `${file}:${lineOf(path)}: ${fieldName(path)}`;
    const scenario = parseScenario(adjust(isCode(file) ? value : withEnvironment(value, [], locate)), locate);
    return { ...besideFile(scenario, file), name: scenario.name ?? basename(file, extname(file)) };
  });
}

async function importScenarios(file: string, text: string) {
  const url = pathToFileURL(resolve(file)).href;
  // A scenario gets the no502 that runs it, wherever the file lies.
  const hooks = registerHooks({
    resolve: (specifier, context, next) =>
      next(specifier === 'no502' ? pathToFileURL(packagePath('dist/index.js')).href : specifier, context),
  });
  try {
    const { default: exported } = (await import(url)) as { default?: unknown };
    return [exported ?? []].flat().map((value) => ({ value, lineOf: (path: Path) => lineInCode(text, path) }));
  } catch (error) {
    // A stack names the file by its URL or its real path. One for a syntax error in JavaScript does not name it at all.
    const names = [basename(url), basename(file)].map((name) => RegExp.escape(name)).join('|');
    const line = new RegExp(`[/\\\\](?:${names})(:\\d+)`).exec((error as Error).stack ?? '')?.[1] ?? '';
    const issue = error instanceof ZodError ? describeIssue(error.issues[0]!) : undefined;
    throw new InputError(
      `${file}${line}: ${issue ? `${fieldName(issue.path)}: ${issue.problem}.` : messageOf(error)}`,
      { cause: error },
    );
  } finally {
    hooks.deregister();
  }
}

/** Values carry no position, so this follows the names of the path through the text. */
function lineInCode(text: string, path: Path): number {
  let offset = Math.max(0, text.indexOf('export default'));
  for (const step of path.filter((each) => typeof each === 'string')) {
    offset += Math.max(0, text.slice(offset).search(new RegExp(`\\b${RegExp.escape(step)}['"]?\\s*:`)));
  }
  return text.slice(0, offset).split('\n').length;
}

/** Replaces `${NAME}` in every string. `$${NAME}` stays as `${NAME}`. */
function withEnvironment(value: unknown, path: Path, locate: (path: Path) => string): unknown {
  if (Array.isArray(value)) return value.map((item, index) => withEnvironment(item, [...path, index], locate));
  if (isRecord(value))
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key, withEnvironment(item, [...path, key], locate)]),
    );
  if (typeof value !== 'string') return value;
  return value.replaceAll(/(\$?)\$\{(\w+)\}/g, (all, escaped: string, name: string) => {
    const found = escaped ? all.slice(1) : process.env[name];
    if (found === undefined) throw new InputError(`${locate(path)}: the environment variable ${name} is not set.`);
    return found;
  });
}

/** A relative path is taken from the scenario's folder if it is there, and otherwise from the working directory. */
function besideFile(scenario: ParsedScenario, file: string): ParsedScenario {
  const find = (path: string): string =>
    !isAbsolute(path) && existsSync(join(dirname(file), path)) ? join(dirname(file), path) : path;
  const { target, traffic } = scenario;
  return {
    ...scenario,
    target: {
      ...target,
      manifests: target.manifests.map(find),
      with: target.with.map(find),
      values: target.values.map(find),
    },
    traffic: traffic.map((request) => ({ ...request, proto: request.proto && find(request.proto) })),
  };
}
