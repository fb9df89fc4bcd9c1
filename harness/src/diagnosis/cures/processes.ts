import type { Facts } from '../../analysis/facts.ts';
import { shells } from '../../manifests/shell.ts';
import type { Process } from '../../timeline/entries.ts';
import { stacks, type Stack } from './stacks.ts';

const packageManagers = /^(npm|npx|yarn|pnpm)(\.c?js)?$/;
const bystanders = /^(tini|dumb-init|catatonit|docker-init|sleep|tee|tail|cat)$/;

const runs =
  (pattern: RegExp) =>
  ({ programs }: Process): boolean =>
    programs.some((program) => pattern.test(program));

export const isShell = (program: string): boolean => shells.test(program);

export interface Processes {
  /** The first process that is no wrapper. */
  server?: Process;
  /** What stands between the signal and the server. */
  packageManager?: string;
  shell?: string;
  /** The server has children that run the same program. */
  hasWorkers: boolean;
}

/** Undefined if the container's processes could not be read. */
export function processesOf(container: string, { timeline }: Facts): Processes | undefined {
  const processes = timeline.all('processTree').find((entry) => entry.container === container)?.processes;
  if (!processes) return undefined;
  const server = processes.find(
    (each) => ![shells, packageManagers, bystanders].some((pattern) => runs(pattern)(each)),
  );
  if (!server) return { hasWorkers: false };
  const above = processes.filter(({ depth }) => depth < server.depth).flatMap(({ programs }) => programs);
  return {
    server,
    packageManager: above.map((program) => packageManagers.exec(program)?.[1]).find(Boolean),
    shell: above.find(isShell),
    hasWorkers: processes.some(({ depth, programs }) => depth > server.depth && programs[0] === server.programs[0]),
  };
}

/** What a container runs. It chooses the words of a cure, and never the cause. */
export function stackOf(container: string, facts: Facts): Stack | undefined {
  const { timeline, workload, load } = facts;
  const isServing = container === workload?.serving;
  const programs = processesOf(container, facts)?.server?.programs ?? [];
  const lines = timeline.all('log').flatMap((log) => (log.container === container ? log.line : []));
  const among =
    (names: (string | undefined)[]) =>
    ({ named }: Stack): boolean =>
      names.some((name) => name && named?.test(name.toLowerCase()));
  const isLogged = ({ logs }: Stack): boolean => lines.some((line) => logs?.test(line));
  // A header can be passed on by a proxy, and an image can be named for anything.
  return (
    stacks.find((stack) => among(programs)(stack) || isLogged(stack)) ??
    (isServing ? stacks.find(among([load?.server])) : undefined) ??
    (isServing ? stacks.find(among(workload.runs?.split(/[^\w]+/) ?? [])) : undefined)
  );
}
