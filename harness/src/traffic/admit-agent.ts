import type { V1LabelSelector, V1NetworkPolicy } from '@kubernetes/client-node';
import { runLabel } from '../cluster/api/owner.ts';
import { valueAt } from '../manifests/fields.ts';
import { builtInKind, ofKind, titleOf } from '../manifests/kinds.ts';
import { manifestOf } from '../manifests/read/objects.ts';
import { matchesLabels } from '../manifests/target/selectors.ts';
import type { KubeObject, Manifest } from '../manifests/types.ts';
import { InputError } from '../support/errors.ts';
import { agentLabel, agentPod, type AgentOptions } from './agent-pod.ts';

/** Policies that let the agent through the user's own. They isolate no pod that was open, and change no other traffic. */
export function policiesForAgent(manifests: Manifest[], runId: string): Manifest[] {
  const agent = { matchLabels: { [runLabel]: runId, ...agentLabel } };
  return ofKind<V1NetworkPolicy>(manifests, 'NetworkPolicy').flatMap(({ object: { metadata, spec } }, index) => {
    const policy = (direction: 'Ingress' | 'Egress', rules: object): Manifest => {
      const name = `no502-agent-${runId}-${direction.toLowerCase()}-${index}`;
      const object = {
        apiVersion: 'networking.k8s.io/v1',
        kind: 'NetworkPolicy',
        metadata: { name, namespace: metadata.namespace },
        spec: { policyTypes: [direction], ...rules },
      };
      return manifestOf(object, name);
    };
    const types = spec?.policyTypes?.length
      ? spec.policyTypes
      : ['Ingress', ...(spec?.egress?.length ? ['Egress'] : [])];
    const ingress = [{ from: [{ namespaceSelector: {}, podSelector: agent }] }];
    return [
      ...(types.includes('Ingress') ? [policy('Ingress', { podSelector: spec?.podSelector ?? {}, ingress })] : []),
      ...(types.includes('Egress') ? [policy('Egress', { podSelector: agent, egress: [{}] })] : []),
    ];
  });
}

function selectorOf(object: KubeObject): V1LabelSelector | undefined {
  const selector = valueAt(object, ['spec', 'selector']) as Record<string, string> | undefined;
  if (!builtInKind(object) || Object.keys(selector ?? {}).length === 0) return undefined;
  return ['Service', 'ReplicationController'].includes(object.kind) ? { matchLabels: selector } : selector;
}

/** A Service would send its users to the agent, and a controller would count it among its pods. */
export function refuseSelectedAgent(options: AgentOptions, neighbours: KubeObject[]): void {
  const labelsWith = (given: AgentOptions) => agentPod('', 0, given, []).metadata?.labels ?? {};
  const [labels, own] = [labelsWith(options), labelsWith({ count: 1, labels: {} })];
  const selecting = neighbours.find((object) => {
    const selector = selectorOf(object);
    return selector && matchesLabels(selector, labels) && !matchesLabels(selector, own);
  });
  if (!selecting) return;
  throw new InputError(
    `With the labels that you gave it, the agent's pod would be selected by ${titleOf(selecting)} as one of its own. ` +
      'Give --agent-label a label that only the NetworkPolicy names.',
  );
}
