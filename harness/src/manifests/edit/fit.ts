import type { V1Container } from '@kubernetes/client-node';

/** The two changes that a container needs on a cluster of our own. */
export function fitForKind(container: V1Container): void {
  // The image is copied from Docker, and the node has none of the user's credentials.
  container.imagePullPolicy = 'IfNotPresent';
  // With no request at all, a pod gets only the CPU that the agent and the control plane leave on a shared node.
  const { requests, limits } = (container.resources ??= {});
  if (requests?.cpu === undefined && limits?.cpu === undefined)
    container.resources.requests = { ...requests, cpu: '10m' };
}
