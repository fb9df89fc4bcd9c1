/** The values that the graceful-shutdown standard asks for. */
export const standard = {
  graceSeconds: 60,
  hookSeconds: 10,
  /** The timeout of the drain of requests. */
  drainSeconds: 25,
  livenessPath: '/health/live',
  readinessPath: '/health/ready',
  /** From this many replicas up, the surge is a quarter of them. */
  manyReplicas: 50,
};
