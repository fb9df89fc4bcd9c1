import { details } from '../../wire/outcomes.ts';
import { format, runWideKinds, workloadKey, type Entry, type Kind } from './entries.ts';

type Stored = { kind: string; at: number } & Record<string, unknown>;

const renamedDetails: Record<string, string> = {
  'missing GOAWAY': details.missingGoaway,
  'no close frame': details.missingGoodbye,
  'no end of stream': details.missingGoodbye,
};

/** The fields that change, by kind. */
const changes: Record<string, (entry: Stored) => object> = {
  run: () => ({ format, recordedAs: 1 }),
  workload: ({ type }) => (type === 'Container' ? { hasService: false, standalone: true } : {}),
  // Its routes were not recorded. Any request that met the idle race and could not be repeated was a failure.
  load: () => ({ ports: [{ name: 'main', routes: [], idempotent: true }] }),
  fault: ({ name }) => (name === 'rollout' ? { type: 'rollout' } : {}),
  sight: () => ({ kind: 'observation' }),
  harm: ({ pod }) => ({ kind: 'intendedDisruption', what: pod === undefined ? 'dependency' : 'kill' }),
  failed: ({ detail }) =>
    Object.hasOwn(renamedDetails, String(detail)) ? { detail: renamedDetails[String(detail)] } : {},
  // The agent kept only its own ruling, which was that the server had not read the request.
  raced: () => ({
    kind: 'failed',
    route: 'kept',
    error: 'cut',
    reuse: { unread: true, usualMs: 0, overtakenMs: 0, stalledMs: 0 },
    retry: 'succeeded',
  }),
};

/** Gives the function that brings each entry of one format 1 timeline, in its order, to the current format. */
export function fromFormat1(): (entry: { kind: string; at: number }) => Entry {
  let key: string | undefined;
  return (stored) => {
    const entry = stored as Stored;
    if (Object.hasOwn(changes, entry.kind)) Object.assign(entry, changes[entry.kind]?.(entry));
    if (entry.kind === 'workload') key = workloadKey({ type: String(entry.type), name: String(entry.name) });
    if (key && !runWideKinds.has(entry.kind as Kind)) entry.workload = key;
    return entry as unknown as Entry;
  };
}
