export interface NewOrder {
  sku: string;
  /** The request's Idempotency-Key. */
  key: string | null;
}

export interface Order extends NewOrder {
  id: string;
}

/** The consumer's record that it applied an order's event. */
export interface Delivery {
  eventId: string;
  orderId: string;
}

export interface OrderStore {
  /** An order whose key is taken is not stored again: the first one comes back. */
  add(order: NewOrder): Promise<{ order: Order; created: boolean }>;
  get(id: string): Promise<Order | undefined>;
  withKey(key: string): Promise<Order[]>;
  /** Newest first. */
  latest(count: number): Promise<Order[]>;
  count(): Promise<number>;
  deliveries(key: string): Promise<Delivery[]>;
}
