import type { Blames } from '../../diagnosis/blame.ts';
import type { Facts, Failed } from '../../analysis/facts.ts';
import { summarize } from '../../analysis/requests.ts';
import { largest, smallest } from '../../support/numbers.ts';
import { formatCount, plural } from '../../support/text.ts';
import { excuses } from '../../verdict/excuses/index.ts';
import { clock } from './clock.ts';
import { aside, card, table } from './parts.ts';
import { html, type Content } from './template.ts';

const most = { groups: 40, requests: 100 };

const becauseOf = new Map(excuses.map(({ id, because }): [string, string] => [id, `${id}: they failed ${because}`]));

interface Group {
  blame: string;
  pod: string;
  failures: Failed[];
}

function groupsOf(blames: Blames): Group[] {
  return Object.entries(blames).flatMap(([blame, { failures, byPod }]) => {
    const inferred = new Set(byPod.values().flatMap((own) => own.filter(({ pod }) => pod === undefined)));
    const unplaced = failures.filter((failure) => failure.pod === undefined && !inferred.has(failure));
    const owners = [...byPod].map(([{ state }, own]) => [state.name, own] as const);
    return [...owners, ['unknown', unplaced] as const].flatMap(([pod, own]) =>
      [...Map.groupBy(own, ({ route }) => route).values()].map((failures) => ({
        blame,
        pod,
        failures,
      })),
    );
  });
}

function groupRow({ blame, pod, failures }: Group): Content[] {
  const times = failures.map(({ at }) => at);
  const sent = new Set([smallest(times), largest(times)].map(clock));
  return [pod, failures[0]!.route, summarize(failures), [...sent].join(' to '), becauseOf.get(blame) ?? blame];
}

/** The failed requests in groups, the largest first, and then the first of them one by one. */
export function failuresCard({ timeline }: Facts, blames: Blames): Content {
  const failures = Object.values(blames).flatMap((blamed) => blamed.failures);
  if (failures.length === 0) return undefined;
  const groups = groupsOf(blames).toSorted(
    (one, other) =>
      +becauseOf.has(one.blame) - +becauseOf.has(other.blame) || other.failures.length - one.failures.length,
  );
  const first = failures
    .sort((one, other) => one.at - other.at)
    .slice(0, most.requests)
    .map(({ at, route, pod, error, status, detail, ms }) => [
      timeline.pods.get(pod)?.state.name ?? 'unknown',
      route,
      clock(at),
      status,
      [error, detail?.slice(0, 200)].filter(Boolean).join(': '),
      `${formatCount(Math.round(ms))} ms`,
    ]);
  return card('Failed requests', [
    table(['Pod', 'Route', 'Failures', 'Sent', 'Put down to'], groups.slice(0, most.groups).map(groupRow)),
    groups.length > most.groups && aside(`And ${plural(groups.length - most.groups, 'more group')}.`),
    html`<details>
      <summary>${first.length < failures.length ? `The first ${first.length}, one` : 'One'} by one</summary>
      ${table(['Pod', 'Route', 'Sent', 'Status', 'Error', 'Took'], first)}
    </details>`,
  ]);
}
