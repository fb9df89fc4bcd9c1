import type { Blame, Blames } from '../../diagnosis/blame.ts';
import type { Facts, Failed } from '../../analysis/facts.ts';
import { summarize } from '../../analysis/requests.ts';
import type { ScenarioResult } from '../../result/result.ts';
import { largest, smallest } from '../../support/numbers.ts';
import { formatCount, plural } from '../../support/text.ts';
import { clock } from './clock.ts';
import { aside, card, table } from './parts.ts';
import { html, type Content } from './template.ts';

const most = { groups: 40, requests: 100 };

const excuses: Partial<Record<Blame, string>> = {
  expected: 'harm done on purpose (not counted)',
  doubtful: 'a late harness or cluster (not counted)',
  readiness: 'the readiness endpoint (not counted)',
};

interface Group {
  blame: Blame;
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
        blame: blame as Blame,
        pod,
        failures,
      })),
    );
  });
}

function groupRow({ blame, pod, failures }: Group): Content[] {
  const times = failures.map(({ at }) => at);
  const sent = new Set([smallest(times), largest(times)].map(clock));
  return [pod, failures[0]!.route, summarize(failures), [...sent].join(' to '), excuses[blame] ?? blame];
}

/** The failed requests in groups, the largest first, and then the first of them one by one. */
export function failuresCard({ requests }: ScenarioResult, { timeline }: Facts, blames: Blames): Content {
  const failures = timeline.all('failed');
  if (failures.length === 0) return undefined;
  const groups = groupsOf(blames).toSorted(
    (one, other) => +(one.blame in excuses) - +(other.blame in excuses) || other.failures.length - one.failures.length,
  );
  const first = failures
    .slice(0, most.requests)
    .toSorted((one, other) => one.at - other.at)
    .map(({ at, route, pod, error, status, detail, ms }) => [
      timeline.pods.get(pod)?.state.name ?? 'unknown',
      route,
      clock(at),
      status,
      [error, detail?.slice(0, 200)].filter(Boolean).join(': '),
      `${formatCount(Math.round(ms))} ms`,
    ]);
  const unexcused = timeline.all('raced').length - requests.raced;
  return card('Failed requests', [
    table(['Pod', 'Route', 'Failures', 'Sent', 'Put down to'], groups.slice(0, most.groups).map(groupRow)),
    groups.length > most.groups && aside(`And ${plural(groups.length - most.groups, 'more group')}.`),
    unexcused > 0 &&
      aside(
        `Counted but not drawn: ${plural(unexcused, 'request')} lost a reused connection and succeeded on a new one, on pods that cut others too.`,
      ),
    html`<details>
      <summary>${first.length < failures.length ? `The first ${first.length}, one` : 'One'} by one</summary>
      ${table(['Pod', 'Route', 'Sent', 'Status', 'Error', 'Took'], first)}
    </details>`,
  ]);
}
