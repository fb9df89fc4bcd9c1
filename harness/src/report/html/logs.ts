import { stripVTControlCharacters } from 'node:util';
import type { Facts } from '../../analysis/facts.ts';
import type { ScenarioResult } from '../../result/result.ts';
import { plural } from '../../support/text.ts';
import type { Pod } from '../../timeline/pods.ts';
import { clock } from './clock.ts';
import type { FailureGroup } from './failure-groups.ts';
import { aside, card } from './parts.ts';
import { html, type Content, type Html } from './template.ts';

const most = { pods: 10, lines: 20, characters: 500 };

function block(title: string, lines: { at: number; line: string }[]): Content {
  const texts = lines.map(
    ({ at, line }) => `${clock(at).padStart(9)}  ${stripVTControlCharacters(line).slice(0, most.characters)}`,
  );
  return (
    lines.length > 0 &&
    html`<h3>${title}</h3>
      <pre>${texts.join('\n')}</pre>`
  );
}

/** Each container's own last lines, and the last event of each kind, as a pod that never ran has only events. */
function podLog({ state, logs, events, exits }: Pod, index: number): Html {
  const codeOf = (container: string): number => exits.get(container)?.code ?? 0;
  const containers = [...Map.groupBy(logs, ({ container }) => container)]
    .sort(([one], [other]) => codeOf(other) - codeOf(one))
    .map(([name, lines]) =>
      block(`Container ${name}${codeOf(name) ? `, which exited with ${codeOf(name)}` : ''}`, lines.slice(-most.lines)),
    );
  const latest = [...new Map(events.map((event) => [event.reason, event])).values()]
    .map(({ at, reason, message }) => ({ at, line: `${reason}: ${message}` }))
    .sort((one, other) => one.at - other.at);
  return html`<details ${index < 3 && 'open'}>
    <summary>${state.name}</summary>
    ${containers}${block('Events', latest)}
  </details>`;
}

export function logsCard({ verdict }: ScenarioResult, facts: Facts, failures: FailureGroup[]): Content {
  if (verdict === 'pass') return undefined;
  const met = new Set(failures.map(({ pod }) => pod));
  const isFailing = (pod: Pod): boolean =>
    pod.readyAt === undefined ||
    pod.crashes.length > 0 ||
    met.has(pod) ||
    (facts.shutdownOf(pod.id)?.endings.some(({ killed, hookFailure }) => killed || hookFailure) ?? false);
  const pods = facts.timeline.pods.all().filter((pod) => pod.logs.length + pod.events.length > 0 && isFailing(pod));
  if (pods.length === 0) return undefined;
  return card('Last log lines of failing pods', [
    pods.slice(0, most.pods).map(podLog),
    pods.length > most.pods && aside(`The timeline holds those of ${plural(pods.length - most.pods, 'more pod')}.`),
  ]);
}
