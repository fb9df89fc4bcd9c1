import type { Address } from '../wire/plan.ts';

/**
 * Gives the Service's address a source port that nothing else in the pod uses. Direct connections reach the same pods
 * from the same address. If one had used the port lately, the SYN could meet that old state in conntrack or in the pod,
 * and hang through no fault of the workload. So the ports lie above the agent's own and below those of the kernel.
 */
function fromPorts(first: number, last: number): (service: Address) => Address {
  let turn = 0;
  return (service) => ({ ...service, localPort: first + (turn++ % (last - first + 1)) });
}

export const fromOwnPort = fromPorts(10_000, 32_767);

/** A try that comes before kube-proxy's rules leaves its port hanging for two minutes, so the load must never get it. */
export const fromSparePort = fromPorts(9000, 9999);
