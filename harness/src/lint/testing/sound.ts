import { object, service, workload } from '../../manifests/testing/objects.ts';

export const sleep = (seconds) => ({ preStop: { sleep: { seconds } } });
export const probe = (path, port = 'http') => ({ httpGet: { path, port } });
export const strategy = (maxSurge, maxUnavailable) => ({ rollingUpdate: { maxSurge, maxUnavailable } });

export const disruptionBudget = (spec, name = 'web') =>
  object('policy/v1', 'PodDisruptionBudget', name, { selector: { matchLabels: { app: 'web' } }, ...spec });

/** Manifests that break no rule, but for the changes given. */
export function sound({
  spec,
  pod,
  container,
  sidecar,
  services = [service()],
  budgets = [disruptionBudget({ maxUnavailable: 1 })],
  others = [],
  ...rest
} = {}) {
  const web = workload({
    ...rest,
    spec: { replicas: 3, strategy: strategy(1, 0), ...spec },
    pod: { terminationGracePeriodSeconds: 60, ...pod },
    container: {
      lifecycle: sleep(10),
      readinessProbe: probe('/health/ready'),
      livenessProbe: probe('/health/live'),
      ...container,
    },
  });
  if (sidecar) web.spec.template.spec.containers.push({ name: 'proxy', image: 'proxy:1', ...sidecar });
  return [web, ...services, ...budgets, ...others];
}
