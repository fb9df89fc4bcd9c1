import { isDeepStrictEqual } from 'node:util';
import type { CoreV1Event, V1EndpointSlice } from '@kubernetes/client-node';
import type { Endpoint } from '../../../wire/plan.ts';
import { containersOf } from '../../manifests/pods.ts';
import type { PodState } from '../../timeline/entries.ts';
import { isDeleted } from '../../timeline/pods.ts';
import type { Recording } from '../../timeline/timeline.ts';
import type { Cluster } from '../provision/cluster.ts';
import { readyEndpoints, serviceOf, type PlannedPorts } from './endpoint-slices.ts';
import { PodDiagnostics, type DiagnosticsOptions } from './pod-diagnostics.ts';
import { hasEnded, podId, specsOf, stateOf, statusesOf } from './pod-state.ts';
import type { RuntimeEvent } from './runtime-events.ts';
import type { StoredPod } from '../api/stored.ts';

export interface RecorderOptions extends DiagnosticsOptions {
  ports: PlannedPorts;
}

/** Records one workload's pods, endpoints and events. */
export class WorkloadRecorder {
  endpoints: Endpoint[] = [];
  readonly diagnostics: PodDiagnostics;
  readonly #kindNodes: string[];
  readonly #options: RecorderOptions;
  readonly #recording: Recording;
  /** By the runtime's id. */
  readonly #containers = new Map<string, { pod: string; container: string }>();
  readonly #slices = new Map<string | undefined, V1EndpointSlice>();

  constructor(cluster: Cluster, options: RecorderOptions, recording: Recording, signal: AbortSignal) {
    this.diagnostics = new PodDiagnostics(cluster.api, options, recording, signal);
    this.#kindNodes = cluster.nodes;
    this.#options = options;
    this.#recording = recording;
  }

  /** For each change of one of the workload's pods. */
  pod(object: StoredPod, gone: boolean, standing: Pick<PodState, 'version' | 'unselected'>): void {
    const state = { ...stateOf(object, gone, (stamp) => this.#recording.timeOf(stamp)), ...standing };
    const known = this.#recording.pods.get(state.pod);
    // One that was ending or had ended before the run is not the run's.
    if (!known && (state.deletion || hasEnded(object))) return;
    this.#recording.record('pod', known ? state : { ...state, specs: specsOf(object) });
    this.#images(object, standing.version);
    for (const { name, containerID } of statusesOf(object))
      if (containerID) this.#containers.set(containerID.replace(/.*\//, ''), { pod: state.pod, container: name });
    if (known) this.diagnostics.explainRestarts(known);
    if (known && isDeleted(known)) this.diagnostics.follow(known);
  }

  runtimeEvent({ kind, id, at }: RuntimeEvent): void {
    const container = this.#containers.get(id);
    if (container) this.#recording.record(kind, container, this.#recording.timeOf(at));
  }

  slice(slice: V1EndpointSlice, gone: boolean): void {
    if (!this.#options.ports.services.includes(serviceOf(slice))) return;
    if (gone) this.#slices.delete(slice.metadata?.uid);
    else this.#slices.set(slice.metadata?.uid, slice);
    const podIp = this.#recording.pods.all().find(({ state }) => state.ip)?.state.ip;
    const endpoints = readyEndpoints([...this.#slices.values()], this.#options.ports, podIp);
    if (this.#recording.last('endpoints') && isDeepStrictEqual(endpoints, this.endpoints)) return;
    this.endpoints = endpoints;
    this.#recording.record('endpoints', { ready: endpoints.map(({ pod }) => pod) });
  }

  event({ involvedObject: { uid = '', fieldPath }, reason = '', message = '' }: CoreV1Event): void {
    const pod = this.#recording.pods.get(podId(uid));
    if (!pod) return;
    const container = /\{(.+)\}/.exec(fieldPath ?? '')?.[1];
    this.#recording.record('event', {
      pod: pod.id,
      container,
      reason,
      message: this.#options.knowsSecrets ? message : '',
    });
    if (reason === 'FailedPreStopHook' && container && this.#kindNodes.includes(pod.state.node ?? ''))
      this.diagnostics.explainHook(pod, uid, container);
  }

  #images(pod: StoredPod, version: PodState['version']): void {
    for (const { name: container, imageID } of statusesOf(pod)) {
      const name = containersOf(pod.spec).find((each) => each.name === container)?.image;
      const digest = /sha256:\w+$/.exec(imageID)?.[0];
      const known = this.#recording
        .all('image')
        .some((image) => image.name === name && image.digest === digest && image.version === version);
      if (name && digest && !known) this.#recording.record('image', { name, digest, version });
    }
  }
}
