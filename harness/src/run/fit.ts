import { keepHarmless } from '../cluster/deploy/harmless.ts';
import { nameOnNode } from '../cluster/provision/images.ts';
import { fitForKind } from '../manifests/edit/fit.ts';
import { titleOf } from '../manifests/kinds.ts';
import { containersOf, podSpecOf } from '../manifests/pods.ts';
import type { Manifest, Workload } from '../manifests/types.ts';
import type { ParsedScenario } from '../scenario/schema.ts';
import { InputError } from '../support/errors.ts';
import { stockImageSwaps } from '../support/images.ts';
import { policiesForAgent } from '../traffic/admit-agent.ts';
import { agentImages } from '../traffic/agent-pod.ts';
import type { ClusterPool } from './cluster-pool.ts';
import type { PreparedScenario, PreparedWorkload } from './prepared.ts';
import { sampleSwaps } from './sample-images.ts';

// The manifests as they were written, turned into those that the cluster gets.

/** `swapped` gives the name that Docker has an image by, and `imageName` the one that the cluster does. */
export function imageNamer({ target }: ParsedScenario, workloads: Manifest[], { context }: ClusterPool) {
  const swaps = new Map(
    [stockImageSwaps(), ...workloads.map(({ file }) => sampleSwaps(file)), target.images].flatMap(
      Object.entries<string>,
    ),
  );
  const swapped = (image: string): string => swaps.get(image) ?? image;
  return { swapped, imageName: (image: string): string => (context ? swapped(image) : nameOnNode(swapped(image))) };
}

type Parts = Record<'new' | 'old' | 'dependencies', Manifest[]>;

interface Fitting extends Pick<PreparedScenario, 'scenario' | 'namespace' | 'runId' | 'imageName'> {
  workloads: PreparedWorkload[];
  swapped(this: void, image: string): string;
}

export function fitToCluster(
  fitting: Fitting,
  parts: Parts,
  { context }: ClusterPool,
): Parts & { images: string[]; notes: string[] } {
  const { scenario, namespace, runId, workloads, imageName, swapped } = fitting;
  const targets = workloads.flatMap(({ target, initial }) => [target, initial ?? target]);
  const skipped = new Set<string>();
  const named = new Set(scenario.faults.flatMap(({ images = [] }) => images));

  function fit(manifest: Manifest): Manifest {
    const object = structuredClone(manifest.object);
    const replicas = targets.find(({ workload }) => workload === manifest)?.replicas;
    if (replicas !== undefined) (object as Workload).spec.replicas = replicas;
    for (const container of containersOf(podSpecOf(object) ?? {})) {
      // A CronJob does not run, and its image may be out of reach.
      if (container.image && object.kind !== 'CronJob') named.add(container.image);
      container.image &&= imageName(container.image);
      if (!context) fitForKind(container);
    }
    return { ...manifest, object };
  }
  function allowed(manifests: Manifest[]): Manifest[] {
    const wanted = manifests.filter((each) => !targets.some(({ autoscalers }) => autoscalers.includes(each)));
    const sorted = context ? keepHarmless(wanted, namespace) : { kept: wanted, skipped: [] };
    for (const { object } of sorted.skipped) skipped.add(titleOf(object));
    return sorted.kept.map(fit);
  }
  const dependencies = allowed(parts.dependencies);
  const admitting = (own: Manifest[]): Manifest[] =>
    own.length > 0 ? [...own, ...policiesForAgent([...dependencies, ...own], runId)] : [];
  const versions = { new: admitting(allowed(parts.new)), old: admitting(allowed(parts.old)) };

  const unused = Object.keys(scenario.target.images).find((image) => !named.has(image));
  if (unused) throw new InputError(`--image names ${unused}, and the manifests have only: ${[...named].join(', ')}.`);
  return {
    ...versions,
    dependencies,
    images: [...new Set([...named, ...agentImages(scenario.agents)].map(swapped))],
    notes:
      skipped.size > 0 ? [`Skipped, since they could affect the rest of the cluster: ${[...skipped].join(', ')}.`] : [],
  };
}
