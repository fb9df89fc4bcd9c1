import { posix } from 'node:path';

export const programName = (path = ''): string => posix.basename(path);

export const shells = /^(a|ba|da|k|z)?sh$/;

/** The script that a command line hands to a shell with `-c`. */
export function shellScript(command: readonly string[]): string | undefined {
  const [program, ...args] = /^(env|busybox)$/.test(programName(command[0])) ? command.slice(1) : command;
  if (!shells.test(programName(program))) return undefined;
  const flag = args.findIndex((arg) => /^-[a-z]*c[a-z]*$/.test(arg));
  return flag < 0 ? undefined : args.slice(flag + 1).find((arg) => !arg.startsWith('-'));
}

export interface Step {
  /** With their quotes, and without redirections. */
  words: [string, ...string[]];
  /** The operator that follows: `;` (a new line too), `&&`, `||`, `|`, `&`, or nothing at the end. */
  operator: string;
  /** Where its first word is in the script. */
  start: number;
}

const token =
  /#.*|\\\n|(?:\d?[<>]+&?|&>+) *[^\s;&|]*|(&&|\|\||[;&|\n])|((?:'[^']*'|"(?:\\[^]|[^"\\])*"|\$\([^()]*\)|\\.|[^\s;&|<>\\])+)/g;

/** A script's simple commands, in order. It does not follow loops or conditions: their keywords are words. */
export function stepsOf(script: string): Step[] {
  const steps: Step[] = [];
  let open: Step | undefined;
  for (const { 1: operator, 2: word, index } of script.matchAll(token)) {
    if (word && open) open.words.push(word);
    else if (word) steps.push((open = { words: [word], operator: '', start: index }));
    else if (operator && open) {
      open.operator = operator.replace('\n', ';');
      open = undefined;
    }
  }
  return steps;
}

/** The script with `exec` before the last command that runs one of `programs`, unless that is piped or in the background. */
export function withExec(script: string, programs: string[]): string {
  const steps = stepsOf(script);
  const index = steps.findLastIndex(({ words }) => programs.includes(programName(words[0])));
  const step = steps[index];
  const loops = steps.some(({ words }) => /^(while|until|for)$/.test(words[0]));
  if (!step || loops || ['|', '&'].includes(step.operator) || steps[index - 1]?.operator === '|') return script;
  return `${script.slice(0, step.start)}exec ${script.slice(step.start)}`;
}
