import type { Scenario } from '../scenario/schema.ts';

/** The name of a scenario's test: its own, or else what it tests. */
export const titleOf = ({ name, description, target: { live, watch = [], manifests = [] } }: Scenario): string =>
  name ?? description ?? live ?? [watch, manifests].flat().join(', ');
