import type { Timeline } from '../../timeline/timeline.ts';
import { clock } from './clock.ts';
import { card, table } from './parts.ts';
import type { Content } from './template.ts';

const verbs = { added: 'added', changed: 'changed', removed: 'removed', hook: 'ran as a hook' };

/** The changes that a release made. Every workload of an application records the same ones. */
export function releaseCard(timeline: Timeline | undefined): Content {
  const rows = timeline
    ?.all('released')
    .map(({ at, object, how, fields = [] }) => [object, clock(at), [verbs[how], fields.join(', ')].join(' ')]);
  return rows && rows.length > 0 && card('What the release changed', table(['Object', 'At', 'Change'], rows));
}
