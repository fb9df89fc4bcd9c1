import { keyPlaceholder, withKey, type PlannedRequest } from './plan.ts';

export type KeyedRequest = PlannedRequest & { key?: string };

/** Deals requests by weight, spread evenly, and gives each that asks for one a key of its own. */
export function dealer(requests: PlannedRequest[], keyPrefix: string): () => KeyedRequest {
  const total = requests.reduce((sum, { weight }) => sum + weight, 0);
  const hands = requests.map((request) => ({
    request,
    keyed: JSON.stringify(request).includes(keyPlaceholder),
    credit: 0,
  }));
  let count = 0;
  return () => {
    for (const hand of hands) hand.credit += hand.request.weight;
    const hand = hands.reduce((best, each) => (each.credit > best.credit ? each : best));
    hand.credit -= total;
    if (!hand.keyed) return hand.request;
    const key = `${keyPrefix}-${count++}`;
    return { ...withKey(hand.request, key), key };
  };
}
