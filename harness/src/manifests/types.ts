import type {
  V1Container,
  V1LabelSelector,
  V1ObjectMeta,
  V1PodSpec,
  V1PodTemplateSpec,
  V1Service,
} from '@kubernetes/client-node';
import type { Some } from '../support/lists.ts';
import type { LagPreset } from './lag.ts';

/** An object as the user wrote it. It reaches the server with every field, so it is never put through a model. */
export interface KubeObject {
  apiVersion: string;
  kind: string;
  metadata: V1ObjectMeta & { name: string };
}

export type Path = readonly (string | number)[];

export interface Place {
  file: string;
  line: number;
}

export interface Manifest<T extends KubeObject = KubeObject> {
  object: T;
  /** Where a fix belongs: the file as the user named it, a chart's template, or `<stdin>`. */
  file: string;
  /** The line of the field at `path`, or of its nearest ancestor that is written. */
  lineOf(path: Path): number;
  /** Where a kustomize patch sets the field at `path`, overriding `file`. */
  patchedAt?(path: Path): Place | undefined;
  /** Its name in `file`, to which a kustomize overlay may have added. */
  nameInBase?: string;
  /** The chart that it was rendered from. */
  chart?: string;
  /** The kind that was written, when `object` is a Deployment that stands in for it. */
  standsFor?: string;
  /** The kustomization that built it, and the object in a file that sets a field of it, if any does. */
  builtBy?: { file: string; writerOf(path: Path): { file: string; object: KubeObject } | undefined };
}

export interface Strategy {
  type?: string;
  rollingUpdate?: { maxSurge?: number | string; maxUnavailable?: number | string; partition?: number };
}

/** A workload with no container is refused when it is read. */
export type PodSpec = V1PodSpec & { containers: Some<V1Container> };

export interface Workload extends KubeObject {
  kind: 'Deployment' | 'StatefulSet' | 'DaemonSet';
  spec: {
    replicas?: number;
    paused?: boolean;
    minReadySeconds?: number;
    selector: V1LabelSelector;
    strategy?: Strategy;
    updateStrategy?: Strategy;
    template: V1PodTemplateSpec & { spec: PodSpec };
  };
}

export type Service = KubeObject & Pick<V1Service, 'spec'>;

/** A way in for traffic: a port of a Service, and what is known of the pod's port behind it. */
export interface ServedPort {
  /** Absent when no Service selects the workload. */
  service?: { manifest: Manifest<Service>; port: number; portName: string | undefined };
  /** The container and port that take the traffic; absent when the workload declares none. */
  serving?: { container: string; port: number; tls: boolean; protocol: 'http' | 'http2' | 'grpc' };
  /** Paths to try, best first. The readiness path comes last, since it rightly fails during a shutdown. */
  paths: string[];
  /** The Host that an Ingress rule or a probe's headers name. */
  host?: string;
  readiness?: HttpEndpoint;
  liveness?: HttpEndpoint;
}

export interface PortLeftOut {
  name: string;
  reason: string;
}

/** What a run tests, as found in the manifests. Its own fields are those of the main port. */
export interface Target extends ServedPort {
  workload: Manifest<Workload>;
  /** The autoscaler's minimum when there is one; undefined for a DaemonSet. */
  replicas: number | undefined;
  /** Autoscalers of the workload, which a run leaves out. */
  autoscalers: Manifest[];
  /** A volume claim that a second pod may be unable to mount. */
  exclusiveClaim?: string;
  /** The other ports that take users' traffic. */
  otherPorts: ServedPort[];
  portsLeftOut: PortLeftOut[];
  /** The main port is for users, and not for metrics or administration. */
  servesUsers: boolean;
  /** From the Prometheus annotations, or a port named for metrics. */
  metrics?: HttpEndpoint;
  /** The preset that the Ingress or Service annotations imply. */
  lagPreset?: LagPreset;
}

export interface HttpEndpoint {
  port: number;
  path: string;
  tls: boolean;
}
