import type { Entry, EntryKinds, Kind } from './entries.ts';

export type Redact = (text: string) => string;

/** The field of each kind whose words come from the user, a pod or the cluster, and so may hold a secret. */
const freeText: { [K in Kind]?: keyof EntryKinds[K] } = {
  run: 'command',
  load: 'request',
  portLeftOut: 'reason',
  note: 'text',
  gap: 'reason',
  halt: 'reason',
  obstacle: 'reason',
  undoFailed: 'reason',
  commandFailed: 'reason',
  workloadLeftOut: 'reason',
  event: 'message',
  log: 'line',
  check: 'problem',
};

const longestLogLine = 2000;

export function redactEntry(entry: Entry, redact: Redact): void {
  const field = freeText[entry.kind];
  const text: unknown = field && Reflect.get(entry, field);
  if (field && typeof text === 'string') Reflect.set(entry, field, redact(text));
  // Only now, or the cut could leave half a secret.
  if (entry.kind === 'log') entry.line = entry.line.slice(0, longestLogLine);
  if (entry.kind === 'load' && entry.probeCheck && redact(entry.probeCheck.path) !== entry.probeCheck.path)
    delete entry.probeCheck;
}
