import { formatCount, plural } from '../../support/text.ts';
import { excuses } from '../../verdict/excuses/index.ts';
import { clock } from './clock.ts';
import type { FailureGroup } from './failure-groups.ts';
import { aside, card, table } from './parts.ts';
import { html, type Content } from './template.ts';

const most = { groups: 40, requests: 100 };

const becauseOf = new Map(excuses.map(({ id, because }): [string, string] => [id, `${id}: they failed ${because}`]));

function groupRow({ blame, where, route, outcome, failures }: FailureGroup): Content[] {
  const sent = new Set([failures[0], failures.at(-1)].map((failure) => failure && clock(failure.at)));
  const count = `${formatCount(failures.length)} × ${outcome}`;
  return [where, route, count, [...sent].join(' to '), becauseOf.get(blame) ?? blame];
}

/** The failed requests in groups, the largest first, and then the first of them one by one. */
export function failuresCard(groups: FailureGroup[]): Content {
  if (groups.length === 0) return undefined;
  const sorted = groups.toSorted(
    (one, other) =>
      +becauseOf.has(one.blame) - +becauseOf.has(other.blame) || other.failures.length - one.failures.length,
  );
  const earliest = groups
    .flatMap(({ where, failures }) => failures.slice(0, most.requests + 1).map((failure) => ({ where, failure })))
    .sort((one, other) => one.failure.at - other.failure.at);
  const rows = earliest
    .slice(0, most.requests)
    .map(({ where, failure: { at, route, error, status, detail, ms } }) => [
      where,
      route,
      clock(at),
      status,
      [error, detail?.slice(0, 200)].filter(Boolean).join(': '),
      `${formatCount(Math.round(ms))} ms`,
    ]);
  return card('Failed requests', [
    html`<div class="groups">
      ${table(['Pod', 'Route', 'Failures', 'Sent', 'Put down to'], sorted.slice(0, most.groups).map(groupRow))}
    </div>`,
    groups.length > most.groups && aside(`And ${plural(groups.length - most.groups, 'more group')}.`),
    groups.some(({ pod, failures }) => pod && !failures[0]?.pod) &&
      aside('Through a Service or an ingress the client cannot see the pod. It is then inferred from the timing.'),
    html`<details>
      <summary>${rows.length < earliest.length ? `The first ${rows.length}, one` : 'One'} by one</summary>
      ${table(['Pod', 'Route', 'Sent', 'Status', 'Error', 'Took'], rows)}
    </details>`,
  ]);
}
