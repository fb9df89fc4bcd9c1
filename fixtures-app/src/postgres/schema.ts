/** Sent as one query, which makes it one transaction. The lock makes replicas that start together take turns. */
export const schema = `
  select pg_advisory_xact_lock(502);

  create table if not exists orders (
    id text primary key default gen_random_uuid(),
    position bigint generated always as identity unique,
    sku text not null,
    key text unique
  );
  create table if not exists outbox (
    position bigint generated always as identity primary key,
    event_id uuid not null default gen_random_uuid(),
    order_id text not null
  );
  create table if not exists deliveries (
    event_id uuid primary key,
    order_id text not null
  );
  create index if not exists deliveries_order_id on deliveries (order_id);
`;
