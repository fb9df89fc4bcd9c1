import { stripVTControlCharacters } from 'node:util';
import type { Blames } from '../../diagnosis/blame.ts';
import type { Facts } from '../../analysis/facts.ts';
import type { ScenarioResult } from '../../result/result.ts';
import { plural } from '../../support/text.ts';
import type { Pod } from '../../timeline/pods.ts';
import { clock } from './clock.ts';
import { aside, card } from './parts.ts';
import { html, type Content, type Html } from './template.ts';

const most = { pods: 10, lines: 20, characters: 500 };

/** The log's last lines among the last event of each kind, as a pod that never ran has only events. */
function podLog({ state, specs, logs, events }: Pod, index: number): Html {
  const latest = [...new Map(events.map((event) => [event.reason, event])).values()];
  const lines = [
    ...logs
      .slice(-most.lines)
      .map(({ at, container, line }) => ({ at, text: specs.length > 1 ? `${container}: ${line}` : line })),
    ...latest.map(({ at, reason, message }) => ({ at, text: `(event) ${reason}: ${message}` })),
  ]
    .toSorted((one, other) => one.at - other.at)
    .map(({ at, text }) => `${clock(at).padStart(9)}  ${stripVTControlCharacters(text).slice(0, most.characters)}`);
  return html`<details ${index < 3 && 'open'}>
    <summary>${state.name}</summary>
    <pre>${lines.join('\n')}</pre>
  </details>`;
}

export function logsCard({ causes }: ScenarioResult, facts: Facts, blames: Blames): Content {
  if (causes.length === 0) return undefined;
  const isFailing = (pod: Pod): boolean =>
    pod.readyAt === undefined ||
    pod.crashes.length > 0 ||
    Object.values(blames).some(({ byPod }) => byPod.has(pod)) ||
    (facts.shutdownOf(pod.id)?.endings.some(({ killed, hookFailure }) => killed || hookFailure) ?? false);
  const pods = facts.timeline.pods.all().filter((pod) => pod.logs.length + pod.events.length > 0 && isFailing(pod));
  if (pods.length === 0) return undefined;
  return card('Last log lines of failing pods', [
    pods.slice(0, most.pods).map(podLog),
    pods.length > most.pods && aside(`The timeline holds those of ${plural(pods.length - most.pods, 'more pod')}.`),
  ]);
}
