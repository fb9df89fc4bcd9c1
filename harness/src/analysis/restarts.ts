import type { Exit } from '../timeline/entries.ts';
import { isLost, type Pod } from '../timeline/pods.ts';
import { isKill } from './shutdowns.ts';

/** An exit that no deletion asked for. */
export type Restart = Exit & { pod: Pod; container: string };

/** Those that the kubelet restarted the container from, and those that it has yet to. */
export function restartsOf(pod: Pod): Restart[] {
  const pending = pod.deletion ? [] : [...pod.exits].map(([container, exit]) => ({ ...exit, container }));
  return [...pod.crashes, ...pending].filter((exit) => !isLost(exit)).map((exit) => ({ ...exit, pod }));
}

/** The exit's stamp is to the second below, and events come late. */
const eventSlackMs = 3000;

/** What the liveness or startup probe said before the kubelet ended the container. One that crashed ended itself. */
export function failedProbeOf(restart: Restart, isClean: boolean): string | undefined {
  if (restart.reason === 'OOMKilled' || !(isClean || isKill(restart))) return undefined;
  return restart.pod.events.findLast(
    ({ at, container, message }) =>
      container === restart.container &&
      at <= restart.finishedAt + eventSlackMs &&
      /^(Liveness|Startup) probe/.test(message),
  )?.message;
}
