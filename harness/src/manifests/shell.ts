import { posix } from 'node:path';

export const programName = (path = ''): string => posix.basename(path);

/** The script that a command line hands to a shell with `-c`. */
export function shellScript(command: readonly string[]): string | undefined {
  const [program, ...args] = /^(env|busybox)$/.test(programName(command[0])) ? command.slice(1) : command;
  if (!/^(a|ba|da|k|z)?sh$/.test(programName(program))) return undefined;
  const flag = args.findIndex((arg) => /^-[a-z]*c[a-z]*$/.test(arg));
  return flag < 0 ? undefined : args.slice(flag + 1).find((arg) => !arg.startsWith('-'));
}

export interface Step {
  /** With their quotes, and without redirections. */
  words: string[];
  /** The operator that follows: `;` (a new line too), `&&`, `||`, `|`, `&`, or nothing at the end. */
  operator: string;
}

const token =
  /#.*|\\\n|(?:\d?[<>]+&?|&>+) *[^\s;&|]*|(&&|\|\||[;&|\n])|((?:'[^']*'|"(?:\\[^]|[^"\\])*"|\$\([^()]*\)|\\.|[^\s;&|<>\\])+)/g;

/** A script's simple commands, in order. It does not follow loops or conditions: their keywords are words. */
export function stepsOf(script: string): Step[] {
  const steps: Step[] = [];
  let words: string[] = [];
  for (const [, operator, word] of script.matchAll(token)) {
    if (word) words.push(word);
    if (!operator || words.length === 0) continue;
    steps.push({ words, operator: operator.replace('\n', ';') });
    words = [];
  }
  return words.length > 0 ? [...steps, { words, operator: '' }] : steps;
}
