import { existsSync, statSync } from 'node:fs';
import { basename, dirname, extname, isAbsolute, join } from 'node:path';
import { isRecord } from '../manifests/fields.ts';
import { readText } from '../manifests/read/text.ts';
import type { Path } from '../manifests/types.ts';
import { parseYaml } from '../manifests/read/yaml.ts';
import { InputError } from '../support/errors.ts';
import { packagePath } from '../support/package.ts';
import { importScenarios, isCode } from './code.ts';
import { environmentValuesIn, withEnvironment } from './environment.ts';
import { builtInNames, scenarioFilesIn } from './find.ts';
import { fieldName, parseScenario } from './parse.ts';
import type { ParsedScenario } from './schema.ts';

/** Changes a scenario as it was written, before it is checked. */
type Adjust = (scenario: unknown) => unknown;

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
    const locate = (path: Path): string => {
      // With one after its colon, a key and its value are read as one text.
      const hint = text.split('\n')[lineOf(path) - 1]?.includes(':\u00A0') ? ' (this line has a no-break space)' : '';
      return `${file}:${lineOf(path)}: ${fieldName(path)}${hint}`;
    };
    const scenario = parseScenario(adjust(isCode(file) ? value : withEnvironment(value, [], locate)), locate);
    const secrets = [...scenario.secrets, ...(isCode(file) ? [] : environmentValuesIn(text))];
    return { ...besideFile(scenario, file), secrets, name: scenario.name ?? basename(file, extname(file)) };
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
      from: target.from.map(find),
      fromValues: target.fromValues.map(find),
    },
    traffic: traffic.map((request) => ({ ...request, proto: request.proto && find(request.proto) })),
  };
}
