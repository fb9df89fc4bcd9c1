import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { labelled } from '../report/layout.ts';
import { toJson } from '../support/text.ts';

/** Prints a command's outcome: for people on stdout, or with --json the document there and the rest on stderr. */
export function print(
  { json }: { json?: boolean },
  document: object,
  describe: (stream: NodeJS.WriteStream) => string,
): void {
  if (json) process.stdout.write(toJson(document));
  const stream = json ? process.stderr : process.stdout;
  stream.write(describe(stream));
}

/** The line that points to a file of the run, if it could be written. */
export const pointTo = (label: string, folder: string, file: string, stream: NodeJS.WriteStream): string =>
  existsSync(join(folder, file))
    ? `\n${labelled([[label, ` ${join(folder, file)}`, 'dim']], stream).join('\n')}\n`
    : '';
