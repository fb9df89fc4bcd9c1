import { newRunId } from '../cluster/api/owner.ts';
import { isAbout, lint } from '../lint/index.ts';
import { callsIn } from '../manifests/application/calls.ts';
import { belongsTo } from '../manifests/application/release.ts';
import { applyChanges } from '../manifests/edit/apply-change.ts';
import type { Change } from '../manifests/edit/change.ts';
import { applyPatch } from '../manifests/edit/patch.ts';
import { isPatch } from '../manifests/kinds.ts';
import { labelOf, shortNameOf, workloadNamed } from '../manifests/target/names.ts';
import { targetOf, workloadsOf } from '../manifests/target/target.ts';
import type { Manifest, Target, Workload } from '../manifests/types.ts';
import { hasRelease } from '../scenario/parse.ts';
import type { ParsedScenario } from '../scenario/schema.ts';
import { assign, labelFaults } from './assign.ts';
import { chooseWorkloads } from './choose.ts';
import type { ClusterPool } from './cluster-pool.ts';
import { fitToCluster, imageNamer } from './fit.ts';
import { leavingOut, oldVersionName, readDependencies, readInput, readOldVersion } from './input.ts';
import { readLive } from './live.ts';
import { lagNotes, prepareLoad } from './prepare-load.ts';
import { changesOf, predecessorOf } from './prepare-release.ts';
import { prepareWatch } from './prepare-watch.ts';
import type { PreparedScenario, PreparedWorkload } from './prepared.ts';
import { SecretKeeper } from './redact.ts';
import { refuseAgentLabels, refuseEmptyServices, refuseMismatch, refuseMissing, refuseUntestable } from './refusals.ts';
import { inManifests, inScenario } from './secrets.ts';

/** By the workload's label. */
export type Changes = ReadonlyMap<string, Change[]>;

/** Reads and checks a scenario's input. `changes` are made to the manifests as they are read. */
export async function prepareScenario(
  given: ParsedScenario,
  clusters: ClusterPool,
  changes: Changes = new Map(),
): Promise<PreparedScenario> {
  refuseMismatch(given, clusters);
  if (given.target.watch.length > 0) return prepareWatch(given, clusters);
  const { target: options } = given;
  const runId = newRunId();
  const live = options.live === undefined ? undefined : await readLive(options, clusters);
  const namespace = live?.namespace ?? `no502-${runId}`;
  const [read, dependencies] = [
    live?.manifests ?? (await readInput(options, namespace)),
    await readDependencies(options, namespace),
  ];
  const absent = leavingOut(options.without, read);
  const own = (manifests: Manifest[]): Manifest[] =>
    absent
      .without(manifests)
      .filter(({ object }) => !dependencies.some((each) => JSON.stringify(each.object) === JSON.stringify(object)));
  const old = hasRelease(options)
    ? own(await readOldVersion(options, namespace)).filter((each) => !isPatch(each))
    : undefined;

  const input = own(read);
  const { tested: chosen, leftOut } = chooseWorkloads(given, input);
  const scenario = { ...given, faults: labelFaults(given.faults, chosen, input) };
  const assignmentOf = assign(scenario, chosen, input);
  const assignments = chosen.map((each) => ({ ...assignmentOf(each), label: labelOf(each, workloadsOf(input)) }));
  const patched = input
    .filter((each) => !isPatch(each))
    .map((each) => {
      const patch = assignments[chosen.indexOf(each as Manifest<Workload>)]?.scenario.target.patch;
      return patch ? { ...each, object: applyPatch(each.object, patch) } : each;
    });
  const written = withChanges(changes, patched);

  const all = workloadsOf(written);
  const calls = chosen.length > 1 ? callsIn(written) : undefined;
  const { swapped, imageName } = imageNamer(scenario, all, clusters);
  const secrets = new SecretKeeper([
    ...inManifests([...dependencies, ...written, ...(old ?? [])]),
    ...inScenario(scenario),
  ]);
  const common = { runId, namespace, secrets, imageName };
  const { findings } = lint(written, scenario.lag, scenario.policy);

  const workloads: PreparedWorkload[] = [];
  for (const assignment of assignments) {
    const { scenario: ownScenario, label, takes, isBystander } = assignment;
    const workload = workloadNamed(label, all, '');
    const target = withOptions(targetOf(workload, written, ownScenario.target), ownScenario);
    if (chosen.length === 1 || target.servesUsers)
      refuseEmptyServices(ownScenario, target, [...dependencies, ...written]);
    refuseUntestable(ownScenario, target, isBystander);
    if (scenario.exitsOnly) withoutTraffic(target);
    const before = old && predecessorOf(target, written, old);
    const initial = old ? before && withOptions(targetOf(before, old, ownScenario.target), ownScenario) : target;
    if (initial && !target.service) withoutTraffic(initial);
    const load = await prepareLoad(assignment, initial ?? target, chosen.length);
    const shortName = shortNameOf(workload, all);
    workloads.push({
      ...common,
      ...load,
      name:
        chosen.length === 1
          ? (scenario.name ?? workload.object.metadata.name)
          : [scenario.name, shortName].filter(Boolean).join(': '),
      label,
      shortName,
      scenario: ownScenario,
      target,
      initial,
      changes: old && changesOf(workload, before, written, old),
      takes,
      calls: (calls?.get(workload) ?? [])
        .map((callee) => labelOf(callee, all))
        .filter((each) => assignments.some((other) => other.label === each)),
      notes: [
        ...(target.autoscalers.length > 0 && !live
          ? [`The autoscaler was left out, and the replicas held at ${target.replicas}.`]
          : []),
        ...lagNotes(load),
        ...findings
          .filter((finding) => isAbout(workload, finding))
          .map(({ rule, file, line, message }) => `lint ${rule} (${file}:${line}): ${message}`),
      ],
    });
  }

  if (!clusters.context) for (const version of [written, old ?? []]) refuseMissing([...dependencies, ...version]);
  await refuseAgentLabels(scenario, [...dependencies, ...written], namespace, clusters);
  const fitted = fitToCluster(
    { ...common, scenario, workloads, swapped },
    { new: live ? [] : written, old: old ?? [], dependencies },
    clusters,
  );
  workloads[0]?.notes.unshift(...fitted.notes);
  return {
    ...common,
    name: scenario.name ?? (workloads.length === 1 ? (workloads[0]?.name ?? '') : `${workloads.length} workloads`),
    scenario,
    workloads: workloads as PreparedScenario['workloads'],
    leftOut: [...leftOut, ...absent.leftOut],
    written,
    manifests: old ? fitted.old.filter((each) => belongsTo('install', each)) : fitted.new,
    dependencies: fitted.dependencies,
    release: old && { old: fitted.old, new: fitted.new, from: oldVersionName(options) },
    images: fitted.images,
  };
}

/** Copies of the manifests, in their order. */
export const withChanges = (changes: Changes, manifests: Manifest[]): Manifest[] =>
  [...changes].reduce(
    (changed, [label, own]) => applyChanges(own, workloadNamed(label, workloadsOf(changed), ''), changed),
    manifests,
  );

function withOptions(target: Target, { target: { https, replicas } }: ParsedScenario): Target {
  if (target.serving && https !== undefined) target.serving.tls = https;
  if (target.replicas !== undefined) target.replicas = replicas ?? target.replicas;
  return target;
}

const withoutTraffic = (target: Target): void =>
  void Object.assign(target, { service: undefined, otherPorts: [], portsLeftOut: [] });
