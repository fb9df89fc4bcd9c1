import { isIPv6 } from 'node:net';
import type { V1EndpointSlice } from '@kubernetes/client-node';
import { podId } from './pod-state.ts';

/** The ready endpoints' addresses, by pod. A dual-stack Service lists each pod twice, and the family of `podIp` counts. */
export function readyAddresses(slices: V1EndpointSlice[], podIp = ''): Map<string, string> {
  const ofPods = slices.filter(({ addressType }) => addressType === (isIPv6(podIp) ? 'IPv6' : 'IPv4'));
  const endpoints = (ofPods.length > 0 ? ofPods : slices).flatMap((slice) => slice.endpoints ?? []);
  return new Map(
    endpoints.flatMap(({ conditions, targetRef, addresses: [address] }) =>
      conditions?.ready !== false && targetRef?.uid && address ? [[podId(targetRef.uid), address]] : [],
    ),
  );
}
