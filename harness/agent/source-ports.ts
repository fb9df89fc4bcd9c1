import type { Address } from './plan.ts';

/** Below the range that the kernel hands out, and above the agent's own ports. */
const [first, last] = [10_000, 32_767];
let turn = 0;

/**
 * The Service's address, with a source port that nothing else in the pod uses. Direct connections reach the same
 * pods from the same address. If one had used the port lately, or a try that came before kube-proxy's rules had,
 * the SYN could meet that old state in conntrack or in the pod, and hang through no fault of the workload.
 */
export const fromOwnPort = (service: Address): Address => ({
  ...service,
  localPort: first + (turn++ % (last - first + 1)),
});
