import { budgetFits } from './budget.ts';
import { shellAsPid1, sidecarOrder } from './containers.ts';
import { blockingDisruptionBudget, noDisruptionBudget } from './disruption.ts';
import { defaultGrace, standardGrace } from './grace.ts';
import { hookCannotRun, hookOutlastsGrace, preStopSleep } from './hooks.ts';
import { noReadinessProbe, separateProbes } from './probes.ts';
import { recreate, rollingUpdate, singleReplica } from './rollout.ts';
import { deadTargetPort, publishesUnready, selectsNothing } from './services.ts';
import type { Rule } from './types.ts';
import { badAnnotation } from './waivers.ts';

const ofStandard = [standardGrace, defaultGrace, preStopSleep, separateProbes, rollingUpdate, budgetFits];

const ofOurOwn = [
  hookOutlastsGrace,
  hookCannotRun,
  shellAsPid1,
  sidecarOrder,
  noReadinessProbe,
  recreate,
  selectsNothing,
  deadTargetPort,
  publishesUnready,
  singleReplica,
  noDisruptionBudget,
  blockingDisruptionBudget,
];

export const rules: readonly Rule[] = [...ofStandard, ...ofOurOwn, badAnnotation([...ofStandard, ...ofOurOwn])];
