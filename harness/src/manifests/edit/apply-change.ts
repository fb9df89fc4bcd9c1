import type { V1Container, V1LifecycleHandler, V1PodSpec } from '@kubernetes/client-node';
import { hookSeconds, servingSleepSeconds } from '../hooks.ts';
import { isService, sameNamespace } from '../kinds.ts';
import { containersOf, graceSecondsOf } from '../pods.ts';
import { shellScript, withExec } from '../shell.ts';
import { autoscalersIn, minimumField, scales } from '../target/replicas.ts';
import type { Manifest, Workload } from '../types.ts';
import { sleepHook, type Change, type SleepChange } from './change.ts';

/** Copies of the manifests, in their order, with the changes made to the workload, its Service or its autoscaler. */
export function applyChanges(changes: Change[], workload: Manifest<Workload>, manifests: Manifest[]): Manifest[] {
  if (changes.length === 0) return manifests;
  const copies = manifests.map((manifest) => ({ ...manifest, object: structuredClone(manifest.object) }));
  for (const change of changes) applyChange(change, copies[manifests.indexOf(workload)]!.object as Workload, copies);
  return copies;
}

/** No change lowers a value. */
function applyChange(change: Change, workload: Workload, manifests: Manifest[]): void {
  const pod = workload.spec.template.spec;
  const container = (name: string): V1Container => containersOf(pod).find((each) => each.name === name)!;
  switch (change.type) {
    case 'sleep':
      return setSleep(container(change.container), change);
    case 'grace':
      if (graceSecondsOf(pod) < change.seconds) pod.terminationGracePeriodSeconds = change.seconds;
      return;
    case 'replicas':
      return setReplicas(workload, manifests, change.count);
    case 'fields':
      return setFields(change.container ? container(change.container) : workload.spec, change.fields);
    case 'startup-probe':
      return setStartupProbe(container(change.container), change.seconds);
    case 'move':
      return move(pod, container(change.container), change.to);
    case 'exec':
      return putExec(container(change.container), change.programs);
    case 'flag':
      return raiseFlag(container(change.container), change.flag, change.seconds);
    case 'ready-pods-only':
      for (const { object } of manifests.filter(isService)) {
        if (object.metadata.name === change.service && sameNamespace(object, workload))
          delete object.spec?.publishNotReadyAddresses;
      }
  }
}

/** Null or an empty list takes a field away. */
function setFields(holder: object, fields: Record<string, unknown>): void {
  for (const [key, value] of Object.entries(fields)) {
    if (value === null || (Array.isArray(value) && value.length === 0)) Reflect.deleteProperty(holder, key);
    else Reflect.set(holder, key, structuredClone(value));
  }
}

function setSleep(container: V1Container, change: SleepChange): void {
  const { seconds, hookIsBroken, lacksSleepAction } = change;
  const sleeps = (preStop: V1LifecycleHandler | undefined): boolean =>
    servingSleepSeconds({ ...container, lifecycle: { preStop } }) >= seconds;
  const hook = container.lifecycle?.preStop;
  const written = hookIsBroken || (lacksSleepAction && hook?.sleep) ? undefined : hook;
  // Nothing can go before an httpGet hook, and without it the pod would miss whatever that does.
  if (sleeps(written) || written?.httpGet) return;
  const command = written?.exec?.command;
  const lengthened = command && { exec: { command: withSleepOf(command, seconds) } };
  const doesMore = command && hookSeconds(container) === undefined;
  const preStop = sleeps(lengthened)
    ? lengthened
    : doesMore
      ? { exec: { command: afterSleep(command, seconds) } }
      : sleepHook(change);
  container.lifecycle = { ...container.lifecycle, preStop };
}

const withSleepOf = (command: string[], seconds: number): string[] =>
  command.map((word, index) =>
    command[index - 1]?.endsWith('sleep') ? String(seconds) : word.replace(/(?<=\bsleep +)[\d.]+s?\b/, String(seconds)),
  );

function afterSleep(command: string[], seconds: number): string[] {
  const script = shellScript(command);
  return script === undefined
    ? ['/bin/sh', '-c', `sleep ${seconds}; exec "$@"`, 'sh', ...command]
    : command.map((word) => (word === script ? `sleep ${seconds}; ${script}` : word));
}

function setReplicas(workload: Workload, manifests: Manifest[], count: number): void {
  const autoscaler = autoscalersIn(manifests).find(({ object }) => scales(object, workload))?.object;
  if (!autoscaler?.spec) return void (workload.spec.replicas = Math.max(workload.spec.replicas ?? 1, count));
  const [spec, minimum] = [autoscaler.spec, minimumField(autoscaler)];
  spec[minimum] = Math.max(spec[minimum] ?? 1, count);
  for (const maximum of ['maxReplicas', 'maxReplicaCount'] as const)
    if ((spec[maximum] ?? Infinity) < count) spec[maximum] = count;
}

function setStartupProbe(container: V1Container, seconds: number): void {
  const { initialDelaySeconds: _, ...check } = container.livenessProbe ?? {};
  const probe = (container.startupProbe ??= { ...structuredClone(check), periodSeconds: 2 });
  probe.failureThreshold = Math.max(probe.failureThreshold ?? 0, Math.ceil(seconds / (probe.periodSeconds ?? 10)));
}

function move(pod: V1PodSpec, container: V1Container, to: 'initContainers' | 'containers'): void {
  if (pod[to]?.includes(container)) return;
  const from = to === 'containers' ? 'initContainers' : 'containers';
  pod[from] = (pod[from] ?? []).filter((each) => each !== container);
  pod[to] = [...(pod[to] ?? []), container];
  if (pod.initContainers?.length === 0) delete pod.initContainers;
  setFields(container, { restartPolicy: to === 'containers' ? null : 'Always' });
}

function rewriteCommand(container: V1Container, rewrite: (word: string, before: string | undefined) => string): void {
  for (const field of ['command', 'args'] as const) {
    if (container[field])
      container[field] = container[field].map((word, index, words) => rewrite(word, words[index - 1]));
  }
}

function putExec(container: V1Container, programs: string[]): void {
  const script = shellScript([...(container.command ?? []), ...(container.args ?? [])]);
  rewriteCommand(container, (word) => (word === script ? withExec(word, programs) : word));
}

function raiseFlag(container: V1Container, flag: string, seconds: number): void {
  const raised = (written: string): string => String(Math.max(Number(written), seconds));
  rewriteCommand(container, (word, before) =>
    word.replace(before === flag ? /^\d+$/ : new RegExp(`(?<=${flag}[= ])\\d+`), raised),
  );
}
