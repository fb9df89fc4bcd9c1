import { isAbsolute, relative } from 'node:path';
import { suitsBulk } from '../../wire/plan.ts';
import { applyChanges } from '../manifests/edit/apply-change.ts';
import type { Change } from '../manifests/edit/change.ts';
import { fitForKind } from '../manifests/edit/fit.ts';
import { nameOnNode } from '../cluster/provision/images.ts';
import { newRunId } from '../cluster/api/owner.ts';
import { lint } from '../lint/index.ts';
import { agentImages } from '../traffic/agent-pod.ts';
import { draftRequests, givenRate, type Draft } from '../traffic/requests.ts';
import { defaultRate } from '../traffic/warm-up.ts';
import { keepHarmless } from '../cluster/deploy/harmless.ts';
import { policiesForAgent, refuseSelectedAgent } from '../traffic/admit-agent.ts';
import { valueAt } from '../manifests/fields.ts';
import { isPatch, titleOf } from '../manifests/kinds.ts';
import { applyPatch } from '../manifests/edit/patch.ts';
import { containersOf, podSpecOf } from '../manifests/pods.ts';
import { readManifests } from '../manifests/read/read.ts';
import { findTarget } from '../manifests/target/target.ts';
import { lagPresets } from '../manifests/lag.ts';
import type { Manifest, Target, Workload } from '../manifests/types.ts';
import type { ParsedScenario } from '../scenario/schema.ts';
import { InputError } from '../support/errors.ts';
import { stockImageSwaps } from '../support/images.ts';
import { readControllers, readLive } from './live.ts';
import { redactor } from './redact.ts';
import { inManifests, inScenario } from './secrets.ts';
import { refuseEmptyServices, refuseMissing, refuseUntestable } from './refusals.ts';
import { sampleSwaps } from './sample-images.ts';
import type { ClusterPool } from './cluster-pool.ts';

/** A scenario with its manifests read and checked: all that can be known before a cluster starts. */
export interface PreparedScenario {
  name: string;
  runId: string;
  scenario: ParsedScenario;
  /** For objects that name none. */
  namespace: string;
  target: Target;
  /** As they were written, with the scenario's patch. */
  written: Manifest[];
  /** As they are to be created; none for a live workload. */
  manifests: Manifest[];
  dependencies: Manifest[];
  /** What Docker must have. */
  images: string[];
  /** The name by which the cluster knows an image. */
  imageName(this: void, image: string): string;
  requests: Draft[];
  /** The rate that the scenario sets. Without one, the run takes `mostRate` or what the service can hold. */
  rate: number | undefined;
  mostRate: number;
  lagMs: number;
  notes: string[];
  redact(this: void, text: string): string;
}

const defaultLagMs = 4000;

const shortPath = (path: string): string =>
  isAbsolute(path) && !relative('.', path).startsWith('..') ? relative('.', path) || '.' : path;

export const readInput = (
  { manifests, values, set }: ParsedScenario['target'],
  namespace: string,
): Promise<Manifest[]> => readManifests(manifests.map(shortPath), { values, set, namespace });

/** `changes` are made to the manifests as they are read. */
export async function prepareScenario(
  scenario: ParsedScenario,
  clusters: ClusterPool,
  changes: Change[] = [],
): Promise<PreparedScenario> {
  const { target: options, faults } = scenario;
  const runId = newRunId();
  const live = options.live === undefined ? undefined : await readLive(options, clusters);
  if (!live && options.namespace)
    throw new InputError('--namespace is for a live workload. Manifests get a namespace of their own.');
  const namespace = live?.namespace ?? `no502-${runId}`;
  const read = live?.manifests ?? (await readInput(options, namespace));
  const dependencies = options.with.length > 0 ? await readManifests(options.with.map(shortPath), { namespace }) : [];
  const given = read.filter(
    (manifest) =>
      !isPatch(manifest) &&
      !dependencies.some(({ object }) => JSON.stringify(object) === JSON.stringify(manifest.object)),
  );

  const choice = { ...options, workload: options.live ?? options.workload };
  const { workload } = findTarget([...given, ...read.filter(isPatch)], choice);
  const patched = { ...workload, object: applyPatch(workload.object, options.patch ?? {}) };
  const written = applyChanges(changes, patched, given.with(given.indexOf(workload), patched));
  const target = findTarget(written, choice);
  if (target.serving && options.https !== undefined) target.serving.tls = options.https;
  if (target.replicas !== undefined) target.replicas = options.replicas ?? target.replicas;
  refuseEmptyServices(scenario, target, [...dependencies, ...written]);
  refuseUntestable(scenario, target, clusters);
  if (scenario.exitsOnly) Object.assign(target, { service: undefined, otherPorts: [], portsLeftOut: [] });
  if (!clusters.context) refuseMissing([...dependencies, ...written]);

  const swaps = { ...stockImageSwaps(), ...sampleSwaps(workload.file), ...options.images };
  const swapped = (image: string): string => (Object.hasOwn(swaps, image) ? swaps[image]! : image);
  const imageName = (image: string): string => (clusters.context ? swapped(image) : nameOnNode(swapped(image)));
  const wanted = live ? [] : written.filter((manifest) => !target.autoscalers.includes(manifest));
  const allowed = (manifests: Manifest[]) =>
    clusters.context ? keepHarmless(manifests, namespace) : { kept: manifests, skipped: [] };
  const [own, others] = [allowed(wanted), allowed(dependencies)];
  const applied = [...own.kept, ...policiesForAgent([...others.kept, ...own.kept], runId)];
  const skipped = [...others.skipped, ...own.skipped].map(({ object }) => titleOf(object));
  const { labels, patch } = scenario.agents;
  if (Object.keys(labels).length > 0 || valueAt(patch, ['metadata', 'labels'])) {
    const controllers = live ? await readControllers((await clusters.existing())!, namespace) : [];
    refuseSelectedAgent(scenario.agents, [
      ...[...dependencies, ...written].map(({ object }) => object),
      ...controllers,
    ]);
  }
  const named = [...imagesIn([...others.kept, ...applied]), ...faults.flatMap(({ images = [] }) => images)];
  const unused = Object.keys(options.images).find((image) => !named.includes(image));
  if (unused)
    throw new InputError(`--image names ${unused}, and the manifests have only: ${[...new Set(named)].join(', ')}.`);

  const forCluster = (manifest: Manifest): Manifest => {
    const object = structuredClone(manifest.object);
    if (manifest === target.workload) Object.assign((object as Workload).spec, { replicas: target.replicas });
    for (const container of containersOf(podSpecOf(object) ?? {})) {
      container.image &&= imageName(container.image);
      if (!clusters.context) fitForKind(container);
    }
    return { ...manifest, object };
  };
  const requests = await draftRequests(scenario, target);
  if (scenario.load > 0 && !requests.some(suitsBulk)) {
    throw new InputError(
      '--load needs an HTTP/1.1 GET, POST, PUT, PATCH, DELETE or OPTIONS in the traffic: autocannon sends nothing else.',
    );
  }
  return {
    name: scenario.name ?? workload.object.metadata.name,
    runId,
    scenario,
    namespace,
    target,
    written,
    manifests: applied.map(forCluster),
    dependencies: others.kept.map(forCluster),
    images: [...new Set([...named, ...agentImages(scenario.agents)].map(swapped))],
    imageName,
    requests,
    rate: givenRate(scenario),
    mostRate: defaultRate,
    lagMs: scenario.lag ?? (target.lagPreset ? lagPresets[target.lagPreset] * 1000 : defaultLagMs),
    notes: [
      ...(skipped.length > 0
        ? [`Skipped, since they could affect the rest of the cluster: ${skipped.join(', ')}.`]
        : []),
      ...notesOn(scenario, target, written),
    ],
    redact: redactor([...inManifests([...dependencies, ...written]), ...inScenario(scenario)]),
  };
}

/** A CronJob's image is left out: it does not run, and may be out of reach. */
const imagesIn = (manifests: Manifest[]): string[] =>
  manifests
    .filter(({ object }) => object.kind !== 'CronJob')
    .flatMap(({ object }) => containersOf(podSpecOf(object) ?? {}))
    .flatMap(({ image }) => image ?? []);

function notesOn(
  { lag, target: options }: ParsedScenario,
  { workload, autoscalers, replicas, lagPreset }: Target,
  written: Manifest[],
): string[] {
  const findings = lint(written, lag).findings.filter((finding) => finding.workload === workload.object.metadata.name);
  return [
    ...(autoscalers.length > 0 && !options.live
      ? [`The autoscaler was left out, and the replicas held at ${replicas}.`]
      : []),
    ...(lag === undefined && lagPreset
      ? [`The manifests imply the lag preset ${lagPreset}, which is from users' public reports.`]
      : []),
    ...findings.map(({ rule, file, line, message }) => `lint ${rule} (${file}:${line}): ${message}`),
  ];
}
