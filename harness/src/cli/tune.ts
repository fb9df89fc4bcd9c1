import { statSync } from 'node:fs';
import { dump } from 'js-yaml';
import { labelled, type Row } from '../report/layout.ts';
import { formatResult } from '../report/terminal.ts';
import { tune } from '../commands/tune/index.ts';
import { InputError } from '../support/errors.ts';
import { save } from '../support/save.ts';
import { exitCodeOf, exitCodes } from './exit-codes.ts';
import type { Flags } from './flags.ts';
import { print } from './output.ts';
import { scenarioOfInputs, withPrepared } from './scenarios.ts';

const isSameFile = (one: string, other: string): boolean => {
  const [first, second] = [one, other].map((path) => statSync(path, { throwIfNoEntry: false }));
  return first !== undefined && first.ino === second?.ino && first.dev === second.dev;
};

export const tuneCommand = (inputs: string[], flags: Flags): Promise<number> =>
  withPrepared([scenarioOfInputs(inputs, flags)], flags, async ([prepared], clusters, options) => {
    const { write } = flags;
    if (write && prepared!.written.some(({ file }) => isSameFile(write, file))) {
      throw new InputError(
        `--write would replace ${write}, which is one of the manifests, with a patch. Name a new file.`,
      );
    }
    const { folder, ...tuning } = await tune(prepared!, clusters, options);
    const { patch, before, after, reasons } = tuning;
    const yaml = patch && dump(patch);
    print(flags, tuning, (stream) => {
      const why = labelled(
        reasons.map((reason, index): Row => [index > 0 ? '' : patch ? 'Values' : 'No patch', reason, 'bold']),
        stream,
      );
      const parts = [
        `Before\n${formatResult(before, stream)}`,
        after && `After\n${formatResult(after, stream)}`,
        `${why.join('\n')}\n`,
        yaml,
      ];
      return `\n${[...parts, `The runs are in ${folder}\n`].filter(Boolean).join('\n')}`;
    });
    if (yaml && write) await save('--write', write, yaml);
    return patch ? exitCodes.pass : exitCodeOf(after ?? before) || exitCodes.fail;
  });
