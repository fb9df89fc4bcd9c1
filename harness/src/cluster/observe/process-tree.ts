import { programName } from '../../manifests/shell.ts';
import type { Process } from '../../timeline/entries.ts';
import type { Api } from '../api/api.ts';
import { outputOf, type ContainerRef } from './inspect.ts';

const listProcesses = 'head -c 400 /proc/[0-9]*/stat /proc/[0-9]*/cmdline; echo; ls -ld /proc/[0-9]*/cwd';
const mostProcesses = 20;

/** Empty for an image with no shell, which has no wrapper either. */
export const processTree = async (api: Api, container: ContainerRef): Promise<Process[]> =>
  parseProcessTree(await outputOf(api, container, ['sh', '-c', listProcesses]));

export function parseProcessTree(listing: string): Process[] {
  const byPid = (pattern: RegExp) => new Map(listing.matchAll(pattern).map(([, pid = '', value = '']) => [pid, value]));
  const parents = byPid(/^(\d+) \(.*\) \w (\d+) /gm);
  const commandLines = byPid(/^==> \/proc\/(\d+)\/cmdline <==\n(.*)/gm);
  const directories = byPid(/ \/proc\/(\d+)\/cwd -> (.+)/g);
  const children = Map.groupBy(parents.keys(), (pid) => parents.get(pid));

  function walk(pid: string, depth: number): Process[] {
    const words = (commandLines.get(pid) ?? '').split('\0').filter(Boolean);
    const workingDir = directories.get(pid);
    const isPlainNode =
      words.length === 2 && programName(words[0]) === 'node' && /^[\w./@][\w./@-]*$/.test(words[1] ?? '');
    const start = isPlainNode && workingDir ? { command: words, workingDir } : undefined;
    const own = { depth, programs: programsOf(words), start };
    return [own, ...(children.get(pid) ?? []).flatMap((child) => walk(child, depth + 1))];
  }
  const named = walk('1', 0).filter(({ programs }) => programs.length > 0);
  // Under shareProcessNamespace the first process is the pod's own, and the containers' cannot be told apart.
  if (named[0]?.programs[0] === 'pause') return [];
  return [...new Map(named.map((each) => [`${each.depth} ${each.programs.join()}`, each])).values()].slice(
    0,
    mostProcesses,
  );
}

/** Some servers write a title over their command line, as `nginx: master process` and `npm start`. */
function programsOf([first = '', ...args]: string[]): string[] {
  const program = programName(first.split(/[ :]/)[0]);
  const script = /^(node|python|ruby|php)[\d.]*$/.test(program) ? args[args[0] === '-m' ? 1 : 0] : undefined;
  return [program, programName(script)].filter((name) => /^\w[\w.-]{0,39}$/.test(name));
}
