import { keyPlaceholder, withKey, type PlannedRequest } from './plan.ts';

export type KeyedRequest = PlannedRequest & { key?: string };

const goldenRatio = (Math.sqrt(5) - 1) / 2;

/**
 * Deals requests by weight, and gives each that asks for one a key of its own. Steps of the golden ratio spread them
 * evenly and never repeat. A cycle could fall in step with the pods' turns, and one pod would never get some request.
 */
export function dealer(requests: PlannedRequest[], keyPrefix: string): () => KeyedRequest {
  let total = 0;
  const hands = requests.map((request) => ({
    request,
    keyed: JSON.stringify(request).includes(keyPlaceholder),
    upTo: (total += request.weight),
  }));
  let count = 0;
  return () => {
    const point = ((count++ * goldenRatio) % 1) * total;
    const { request, keyed } = hands.find(({ upTo }) => point <= upTo)!;
    if (!keyed) return request;
    const key = `${keyPrefix}-${count}`;
    return { ...withKey(request, key), key };
  };
}
