import type { Manifest, Target } from '../manifests/types.ts';
import type { ParsedScenario } from '../scenario/schema.ts';
import type { Version } from '../timeline/entries.ts';
import type { Draft } from '../traffic/requests.ts';
import type { SecretKeeper } from './redact.ts';

// All that can be known of a scenario before a cluster starts.

interface Common {
  name: string;
  runId: string;
  /** For objects that name none. */
  namespace: string;
  secrets: SecretKeeper;
  /** The name by which the cluster knows an image. */
  imageName(this: void, image: string): string;
}

/** One tested workload. */
export interface PreparedWorkload extends Common {
  /** As --workload takes it. */
  label: string;
  /** Its bare name, or its label if another workload has that name too. */
  shortName: string;
  /** The scenario as it holds for this workload. */
  scenario: ParsedScenario;
  target: Target;
  /** The one that is deployed first: `target`, or the old version. A workload that a release adds has none. */
  initial: Target | undefined;
  /** What of it a release changes: its pod template, only settings that its pods read, or nothing. */
  changes?: 'template' | 'settings';
  /** The images of the scenario's faults that are meant for it. */
  takes: string[];
  /** The labels of the other tested workloads that it calls. */
  calls: string[];
  requests: Draft[];
  /** The rate that the scenario sets. Without one, the run takes `mostRate` or what the service can hold. */
  rate: number | undefined;
  mostRate: number;
  /** How many workloads are tested with it. */
  among: number;
  lagMs: number;
  lagSource: string;
  notes: string[];
}

export interface LeftOut {
  name: string;
  reason: string;
}

export interface PreparedScenario extends Common {
  scenario: ParsedScenario;
  workloads: [PreparedWorkload, ...PreparedWorkload[]];
  leftOut: LeftOut[];
  /** As they were written, with the scenario's patch. */
  written: Manifest[];
  /** As they are to be created first; none on a live target. */
  manifests: Manifest[];
  dependencies: Manifest[];
  /** Both versions as they are to be created, their hooks included. `from` names the old one for people. */
  release?: Record<Version, Manifest[]> & { from: string };
  /** What Docker must have. */
  images: string[];
}

export const isLive = ({ target }: ParsedScenario): boolean => target.live !== undefined || target.watch.length > 0;
