import type { V1LabelSelector, V1Pod } from '@kubernetes/client-node';
import type { Workload } from '../../manifests/types.ts';
import { pathOf, selecting, type Api } from './api.ts';

interface Status {
  observedGeneration?: number;
  updatedReplicas?: number;
  desiredNumberScheduled?: number;
  updatedNumberScheduled?: number;
}

export const workloadPath = (namespace: string, kind: string, name: string): string =>
  `/apis/apps/v1/namespaces/${namespace}/${kind.toLowerCase()}s/${name}`;

/** A Deployment, StatefulSet or DaemonSet in a cluster. */
export class WorkloadHandle {
  readonly kind: Workload['kind'];
  readonly name: string;
  readonly namespace: string;
  readonly path: string;
  readonly #api: Api;
  readonly #selector: V1LabelSelector;

  constructor(api: Api, { kind, metadata, spec }: Workload, namespace: string) {
    this.kind = kind;
    this.name = metadata.name;
    this.namespace = namespace;
    this.path = workloadPath(namespace, kind, metadata.name);
    this.#api = api;
    this.#selector = spec.selector;
  }

  read(): Promise<Workload & { status?: Status }> {
    return this.#api.get(this.path);
  }

  /** A strategic merge patch. */
  async patch(patch: object): Promise<void> {
    await this.#api.patch(this.path, patch);
  }

  async setTemplate(template: Workload['spec']['template']): Promise<void> {
    await this.#api.patch(this.path, [{ op: 'replace', path: '/spec/template', value: template }], 'json');
  }

  /** By owner, since selectors overlap: a canary's pods and a Job's often carry the same labels. */
  owns({ metadata }: V1Pod): boolean {
    const owner = metadata?.ownerReferences?.find(({ controller }) => controller);
    if (this.kind !== 'Deployment') return owner?.kind === this.kind && owner.name === this.name;
    const templateHash = metadata?.labels?.['pod-template-hash'] ?? '';
    return (
      owner?.kind === 'ReplicaSet' && owner.name === `${this.name.slice(0, 252 - templateHash.length)}-${templateHash}`
    );
  }

  async pods(): Promise<V1Pod[]> {
    const labels = Object.entries(this.#selector.matchLabels ?? {}).map((pair) => pair.join('='));
    const pods = await this.#api.list<V1Pod>(pathOf(this.namespace, 'pods') + selecting(labels.join()));
    return pods.filter((pod) => this.owns(pod));
  }

  /** How many pods it should have, once its controller has given all of them the current template. */
  async settledReplicas(): Promise<number | undefined> {
    const { metadata, spec, status = {} } = await this.read();
    const wanted = status.desiredNumberScheduled ?? spec.replicas!;
    const { type, rollingUpdate } = spec.updateStrategy ?? {};
    const toUpdate = type === 'OnDelete' ? 0 : wanted - (rollingUpdate?.partition ?? 0);
    const updated = status.updatedNumberScheduled ?? status.updatedReplicas ?? 0;
    return status.observedGeneration === metadata.generation && updated >= toUpdate ? wanted : undefined;
  }
}
