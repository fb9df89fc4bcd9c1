import type { Explainer } from '../cause.ts';
import { checkFailed } from './check-failed.ts';
import { crashed } from './crashed.ts';
import { environment } from './environment.ts';
import { errorsWhileDraining } from './errors-while-draining.ts';
import { graceExceeded } from './grace-exceeded.ts';
import { hookFailed } from './hook-failed.ts';
import { limitExceeded } from './limit-exceeded.ts';
import { livenessKilled } from './liveness-killed.ts';
import { missingEvidence } from './missing-evidence.ts';
import { noCapacity } from './no-capacity.ts';
import { oomKilled } from './oom-killed.ts';
import { readyTooEarly } from './ready-too-early.ts';
import { releaseGap } from './release-gap.ts';
import { requestsCut } from './requests-cut.ts';
import { rolloutStuck } from './rollout-stuck.ts';
import { routingLag } from './routing-lag.ts';
import { sidecarOrder } from './sidecar-order.ts';
import { signalIgnored } from './signal-ignored.ts';
import { staleCaller } from './stale-caller.ts';
import { unexplained } from './unexplained.ts';
import { unhealthyBaseline } from './unhealthy-baseline.ts';
import { versionMismatch } from './version-mismatch.ts';
import { workLost } from './work-lost.ts';
import { workRepeated } from './work-repeated.ts';

/** It comes of comparing the result with something else, which is done afterwards. */
const foundLater: Explainer = () => undefined;

/** Every cause. Where several hold, this order puts the root first. */
export const explainers = {
  'liveness-killed': livenessKilled,
  'unhealthy-baseline': unhealthyBaseline,
  'release-gap': releaseGap,
  'rollout-stuck': rolloutStuck,
  'oom-killed': oomKilled,
  crashed,
  'hook-failed': hookFailed,
  'no-capacity': noCapacity,
  'grace-exceeded': graceExceeded,
  'signal-ignored': signalIgnored,
  'sidecar-order': sidecarOrder,
  'version-mismatch': versionMismatch,
  'ready-too-early': readyTooEarly,
  'routing-lag': routingLag,
  'errors-while-draining': errorsWhileDraining,
  'requests-cut': requestsCut,
  'stale-caller': staleCaller,
  'work-lost': workLost,
  'work-repeated': workRepeated,
  unexplained,
  'limit-exceeded': limitExceeded,
  'check-failed': checkFailed,
  'expectation-unmet': foundLater,
  regression: foundLater,
  environment,
  'missing-evidence': missingEvidence,
} satisfies Record<string, Explainer>;
