const { env } = process;

export const config = {
  version: env.APP_VERSION || 'dev',
  port: Number(env.PORT || 8080),
  metricsPort: Number(env.METRICS_PORT || 9090),
  databaseUrl: env.DATABASE_URL ?? '',
  kafkaBrokers: env.KAFKA_BROKERS?.match(/[^,\s]+/g) ?? [],
};
