import type { z } from 'zod';
import type { Fault } from '../faults/fault.ts';
import { rollingTo } from '../faults/rollout.ts';
import { upgrading } from '../faults/upgrade.ts';
import { dotted } from '../manifests/fields.ts';
import type { Path } from '../manifests/types.ts';
import { InputError } from '../support/errors.ts';
import { scenarioSchema, type ParsedScenario, type Scenario } from './schema.ts';

/** Gives a scenario its types. It is checked when it runs, where a mistake can be given its file and line. */
export const defineScenario = (scenario: Scenario): Scenario => scenario;

export const fieldName = (path: Path): string => dotted(path) || 'the scenario';

export function describeIssue(issue: z.core.$ZodIssue): { path: Path; problem: string } {
  const path = issue.path as Path;
  if (issue.code === 'unrecognized_keys') return { path: [...path, issue.keys[0]!], problem: 'there is no such field' };
  // Of a union's branches, the one that took the value for its own type has the complaint that helps.
  const [inner] =
    issue.code === 'invalid_union'
      ? issue.errors.flat().filter((each) => each.path.length > 0 || /^(put|Unrecognized) /.test(each.message))
      : [];
  if (inner) return describeIssue({ ...inner, path: [...issue.path, ...inner.path] });
  return {
    path,
    problem: issue.message
      .replace(/^Invalid (input|option|string): /, '')
      .replace(/expected \w+, received undefined/, 'this field is required'),
  };
}

export const hasRelease = ({ from, fromValues, fromSet }: ParsedScenario['target']): boolean =>
  from.length + fromValues.length + fromSet.length > 0;

function faultsOf({ faults, toImage, target }: ParsedScenario): Fault[] {
  const rolled = toImage === undefined ? faults : rollingTo(toImage, faults);
  return hasRelease(target) ? upgrading(rolled) : rolled;
}

/** Checks a scenario and fills in its defaults. `locate` says where a field was written. */
export function parseScenario(given: unknown, locate: (path: Path) => string = fieldName): ParsedScenario {
  const scenario = parseWith(scenarioSchema, given, locate);
  return { ...scenario, faults: faultsOf(scenario) };
}

export function parseWith<T>(schema: z.ZodType<T>, given: unknown, locate: (path: Path) => string): T {
  const { success, data, error } = schema.safeParse(given);
  if (success) return data;
  const problems = error.issues.slice(0, 10).map(describeIssue);
  throw new InputError(problems.map(({ path, problem }) => `${locate(path)}: ${problem}.`).join('\n'));
}
