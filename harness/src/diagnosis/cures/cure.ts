import type { Facts } from '../../analysis/facts.ts';
import { forVersion, sleepHook, type Change } from '../../manifests/edit/change.ts';
import { fieldLines } from '../../support/flow-yaml.ts';
import type { Cure } from '../cause.ts';
import { placeOf, writtenAt, type Part } from '../wording.ts';

/** A sentence, or a change to the manifests. */
export type Step = string | Change;

/** A fix of several steps, each on its own line. */
export function cure(facts: Facts, ...given: (Step | Step[] | false | undefined)[]): Cure {
  const steps = given
    .flat()
    .filter((step) => step !== false && step !== undefined)
    .map((step) => (typeof step === 'string' ? step : forVersion(step, facts.timeline.last('cluster')?.version)));
  return {
    fix: [...new Set(steps.map((step) => (typeof step === 'string' ? step : describe(step, facts))))].join('\n'),
    changes: steps.filter((step) => typeof step !== 'string'),
  };
}

const setAt = (place: string, fields: Record<string, unknown>): string =>
  [`${place}:`, ...fieldLines(fields).map((line) => `  ${line}`)].join('\n');

/** A field that is written already is pointed at, since a second one beside it would repeat the key. */
function setIn(facts: Facts, part: Part, fields: Record<string, unknown>): string {
  const written = Object.keys(fields).filter((field) => writtenAt(facts, part, field));
  const replacing = written.length > 0 ? `, in place of its ${written.join(' and ')}` : '';
  return setAt(placeOf(facts, part, written[0]) + replacing, fields);
}

function describe(change: Change, facts: Facts): string {
  const { workload, timeline } = facts;
  const part = 'container' in change && change.container ? { container: change.container } : 'spec';
  const place = placeOf(facts, part, change.type === 'sleep' ? 'lifecycle' : undefined);
  switch (change.type) {
    case 'sleep': {
      const hook = timeline.pods.all()[0]?.specs.find(({ name }) => name === change.container)?.hook;
      // A hook that does real work, such as telling the server to quit, must stay.
      if (hook && hook.seconds === undefined && !change.hookIsBroken)
        return `${place}: have the preStop hook sleep for ${change.seconds} s before it does anything else.`;
      const needs = change.lacksSleepAction
        ? ', whose image must have `sleep`, since this Kubernetes is before 1.30'
        : '';
      const preStop = sleepHook(change);
      if (!hook && writtenAt(facts, part, 'lifecycle'))
        return setAt(`${place}${needs}, under its lifecycle`, { preStop });
      return setAt(`${place}${needs}${hook ? ', in place of its hook' : ''}`, { lifecycle: { preStop } });
    }
    case 'grace':
      return setIn(facts, 'pod', { terminationGracePeriodSeconds: change.seconds });
    case 'replicas':
      return workload?.autoscaler
        ? setAt(`In ${workload.autoscaler.place}`, { [workload.autoscaler.field]: change.count })
        : setIn(facts, 'spec', { replicas: change.count });
    case 'fields':
      return setIn(facts, part, change.fields);
    case 'startup-probe':
      return `${place}: copy the livenessProbe as a startupProbe, unless there is one, and give that periodSeconds: 2 and failureThreshold: ${change.seconds / 2}.`;
    case 'move':
      return change.to === 'containers'
        ? `${place}: move it from initContainers to containers, and remove its restartPolicy.`
        : setAt(`${place}, which moves to initContainers as a native sidecar and so stops last`, {
            restartPolicy: 'Always',
          });
    case 'exec':
      return `${place}: put exec before the command that starts ${change.programs.at(-1)}, in the script or the Dockerfile's CMD. If the script must go on, have it trap TERM, pass that on to the server, and wait for it.`;
    case 'flag':
      return `${place}, or wherever its command is set: pass ${change.flag} ${change.seconds}.`;
    case 'ready-pods-only':
      return `${workload?.places.service ? `In ${workload.places.service}` : 'In the Service'}: remove publishNotReadyAddresses, which lists a pod before it is ready, and to its end. Peers that need it can have a headless Service of their own.`;
  }
}
