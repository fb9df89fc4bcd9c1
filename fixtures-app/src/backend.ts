import type { OrderStore } from './orders/store.ts';
import type { Phase } from './shutdown/phases.ts';

/** All that stands behind the HTTP API. */
export interface Backend {
  orders: OrderStore;
  isAvailable: () => boolean;
  /** Stopped before HTTP drains. */
  workers: Phase[];
  /** Closed last, when no worker or request needs them. */
  resources: Phase[];
}
