import type { Fault } from '../faults/fault.ts';
import { cite, valueAt } from '../manifests/fields.ts';
import { titleOf } from '../manifests/kinds.ts';
import { missingReferences } from '../manifests/references.ts';
import { servicesByWorkload, servicesSelectingNothing } from '../manifests/target/selectors.ts';
import type { Manifest, Target } from '../manifests/types.ts';
import type { ParsedScenario } from '../scenario/schema.ts';
import { InputError } from '../support/errors.ts';
import { hasRelease } from '../scenario/parse.ts';
import { refuseSelectedAgent } from '../traffic/admit-agent.ts';
import { placeholdersIn } from '../traffic/login.ts';
import { writeInTraffic } from '../traffic/requests.ts';
import { askForLess } from '../traffic/warm-up.ts';
import type { ClusterPool } from './cluster-pool.ts';
import { readSelectors } from './live.ts';
import { isLive } from './prepared.ts';

const namesRequest = ({ traffic, url, load }: ParsedScenario): boolean =>
  url !== undefined ||
  load > 0 ||
  traffic.some(
    ({ headers, workload: _workload, ...fields }) =>
      Object.keys(headers).length > 0 || Object.values(fields).some((value) => value !== undefined),
  );

/** A misspelt selector would leave the workload with no traffic, and pass it. */
export function refuseEmptyServices(
  { exitsOnly, target: options }: ParsedScenario,
  target: Target,
  all: Manifest[],
): void {
  const unserved = [...servicesByWorkload(all).values()].some(({ length }) => length === 0);
  // Beside a workload that has its Service, one that selects nothing is for a part that is switched off.
  if (exitsOnly || options.live || (target.servesUsers && (options.workload.length > 0 || !unserved))) return;
  const [empty] = servicesSelectingNothing(all);
  if (!empty) return;
  const pairs = (labels = {}): string =>
    Object.entries(labels)
      .map((pair) => pair.join('='))
      .join(', ');
  const { object } = target.workload;
  throw new InputError(
    `${cite(empty, ['spec', 'selector'])}: the selector of ${titleOf(empty.object)} (${pairs(empty.object.spec?.selector)}) ` +
      `selects no pod, so no request would reach one. The pods of ${titleOf(object)} have ${pairs(object.spec.template.metadata?.labels)}. ` +
      `Mend the selector. ${target.servesUsers ? 'If that Service is not meant for these manifests, choose a workload with --workload.' : askForLess}`,
  );
}

/** Refuses, before any cluster starts, what no run could test. */
export function refuseUntestable(
  scenario: ParsedScenario,
  { workload, replicas, service }: Target,
  isBystander: boolean,
): void {
  const { ledger, exitsOnly } = scenario;
  const { kind, metadata, spec } = workload.object;
  if (replicas === 0)
    throw new InputError(
      `${cite(workload, ['spec', 'replicas'])}: ${kind} ${metadata.name} has 0 replicas. Give it some with --replicas.`,
    );
  if (spec.paused)
    throw new InputError(
      `${cite(workload, ['spec', 'paused'])}: ${kind} ${metadata.name} is paused, so it cannot roll out.`,
    );
  if (writeInTraffic(ledger) && exitsOnly) throw new InputError('A ledger needs traffic. Leave --exits-only out.');
  if (writeInTraffic(ledger) && !service)
    throw new InputError(
      `No Service selects ${metadata.name}, so it cannot take the ledger's writes. Name the Service that does, such as its queue, in ledger.service.`,
    );
  if (!service && !exitsOnly && !isBystander && namesRequest(scenario))
    throw new InputError(
      `${cite(workload)}: no Service selects ${kind} ${metadata.name}, so the request that you named cannot be sent. ` +
        `Add its Service to the manifests. ${askForLess}`,
    );
}

/** Refuses settings that do not go together. */
export function refuseMismatch(scenario: ParsedScenario, clusters: ClusterPool): void {
  const { target, faults, routes, url, login, traffic, ledger, agents } = scenario;
  const has = (...types: Fault['type'][]): boolean => faults.some(({ type }) => types.includes(type));
  const usesLogin = placeholdersIn([traffic, ledger?.write, ledger?.read]).length > 0;
  const mistakes: [unknown, string][] = [
    [
      !isLive(scenario) && target.namespace,
      '--namespace is for a live workload. Manifests get a namespace of their own.',
    ],
    [
      isLive(scenario) && hasRelease(target),
      '--from is for manifests. To judge your own deploy on a live cluster, use `no502 watch`.',
    ],
    [hasRelease(target) && scenario.toImage, '--from and --to-image both name the release. Give one of them.'],
    [
      !hasRelease(target) && has('upgrade', 'downgrade'),
      'The faults "upgrade" and "downgrade" need the old version, in target.from.',
    ],
    [
      target.live && has('command'),
      'To judge your own deploy on a live cluster, name its Services in target.watch, and not a workload in target.live.',
    ],
    [
      target.watch.length > 0 && faults.some(({ type }) => type !== 'command'),
      'no502 changes nothing that it watches, so the only faults of target.watch are "command" and "awaitDeploy".',
    ],
    [target.watch.length > 0 && agents.count > 1, 'target.watch has one agent, as its role allows.'],
    [routes?.includes('url') && !url, '--routes has url, which needs --url.'],
    [routes && url && !routes.includes('url'), '--url is given, and --routes leaves it out. Add url to --routes.'],
    [
      routes && !routes.includes('gateway') && scenario.load > 0,
      '--load goes through the gateway, which --routes leaves out.',
    ],
    [login && !usesLogin, 'login: no request uses it. Put {{login.FIELD}} or {{cookies}} in a header of the traffic.'],
    [!login && usesLogin, 'A request has {{login.FIELD}} or {{cookies}}, and the scenario has no login.'],
  ];
  const mistake = mistakes.find(([holds]) => holds)?.[1];
  if (mistake) throw new InputError(mistake);
  const shared = clusters.context && faults.find(({ ownClusterOnly }) => ownClusterOnly);
  if (shared)
    throw new InputError(
      `The fault "${shared.name}" changes what others share, so it runs only on no502's own cluster. Leave --context out.`,
    );
}

export async function refuseAgentLabels(
  scenario: ParsedScenario,
  manifests: Manifest[],
  namespace: string,
  clusters: ClusterPool,
): Promise<void> {
  const { labels, patch } = scenario.agents;
  if (Object.keys(labels).length === 0 && !valueAt(patch, ['metadata', 'labels'])) return;
  const cluster = isLive(scenario) && (await clusters.existing());
  refuseSelectedAgent(scenario.agents, [
    ...manifests.map(({ object }) => object),
    ...(cluster ? await readSelectors(cluster, namespace) : []),
  ]);
}

export function refuseMissing(manifests: Manifest[]): void {
  const missing = missingReferences(manifests).map(
    ({ file, line, kind, name }) => `${file}:${line}: the ${kind} "${name}" is not in the manifests.`,
  );
  if (missing.length > 0) throw new InputError(`${missing.join('\n')}\nAdd what is missing with --with FILE.`);
}
