import type { Entry, PodState } from './entries.ts';

/** A lone container's state after one of its steps, in the terms in which shutdowns are read. */
export function stateAfter(entry: Entry<'container'>, before: PodState | undefined): PodState {
  const { pod } = entry;
  const container = { name: pod, running: true, restarts: 0 };
  const state = before ?? { pod, name: pod, ready: false, containers: [container] };
  switch (entry.step) {
    case 'started': {
      const { image, host } = entry;
      return {
        ...state,
        name: image,
        ip: host,
        specs: [{ name: pod, image, sidecar: false, hasReadinessProbe: false }],
      };
    }
    case 'serving':
      return { ...state, ready: true };
    case 'signalled':
      return { ...state, ready: false, deletion: { stampedAt: entry.at, graceSeconds: entry.graceSeconds } };
    case 'exited':
      return { ...state, gone: true, containers: [{ ...container, running: false, exit: entry.exit }] };
  }
}
