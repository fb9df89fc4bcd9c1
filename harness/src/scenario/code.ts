import { registerHooks } from 'node:module';
import { basename, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ZodError } from 'zod';
import type { Path } from '../manifests/types.ts';
import { InputError, messageOf } from '../support/errors.ts';
import { packagePath } from '../support/package.ts';
import { describeIssue, fieldName } from './parse.ts';

export const isCode = (file: string): boolean => /\.m?[jt]s$/.test(file);

export async function importScenarios(file: string, text: string) {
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
