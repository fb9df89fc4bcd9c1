import type { Plan } from '../../wire/plan.ts';
import { dialPods } from '../../wire/routes.ts';
import { portName } from '../manifests/target/other-ports.ts';
import type { Target } from '../manifests/types.ts';
import { isServing } from '../timeline/pods.ts';
import type { Agent } from '../traffic/agent.ts';
import { warmIngress } from '../traffic/ingress.ts';
import { pacing } from '../traffic/pacing.ts';
import { refuseOtherProtocol, Unhealthy } from '../traffic/warm-up.ts';
import type { RunContext } from './context.ts';
import { awaitListing } from './settle.ts';
import { warmOtherPort, warmPort, warmUrlAlone } from './warm-ports.ts';

export const portNames = (target: Target): Map<number, string> =>
  new Map(
    [target, ...target.otherPorts].flatMap((port) => (port.serving ? [[port.serving.port, portName(port)]] : [])),
  );

/** Waits for one success from each pod, on each port and each route, and settles what to send and how fast. */
export async function planLoad(run: RunContext, target: Target, agent: Agent): Promise<Plan> {
  const { prepared, timeline, signal } = run;
  const { scenario, runId, mostRate, among } = prepared;
  if (!(await awaitListing(run))) throw new Unhealthy('The Service does not list the pods, though they are ready.');
  const pods = timeline.pods.all().filter(isServing);
  const probed = pods[0]?.specs.some(
    ({ name, hasReadinessProbe }) => name === target.serving?.container && hasReadinessProbe,
  );
  const patienceMs = probed ? Math.min(30_000, scenario.readyTimeout) : scenario.readyTimeout;
  const timeoutMs = scenario.requestTimeout;
  const warming = { agent, timeoutMs, patienceMs, keyPrefix: `${runId}-warm`, mostRate, signal };

  const urlAlone = scenario.routes?.every((route) => route === 'url') ? scenario.url : undefined;
  if (urlAlone)
    for (const port of target.otherPorts)
      timeline.record('portLeftOut', { name: portName(port), reason: 'since --routes has the URL alone' });
  const warmingMain = urlAlone
    ? warmUrlAlone(run, warming, urlAlone, target)
    : warmPort(run, warming, pods, target, prepared.requests);
  const main = await warmingMain.catch(refuseOtherProtocol);
  const [url, ...others] = await Promise.all([
    scenario.url === undefined ? undefined : warmIngress(scenario.url, warming, main.plan.requests[0]!),
    ...(urlAlone ? [] : target.otherPorts).map((port) => warmOtherPort(run, warming, pods, port)),
  ]);
  const otherPorts = others.filter((other) => other !== undefined);
  const rate = Math.min(main.rate, ...otherPorts.map((other) => other.rate));
  const isLowered = prepared.rate === undefined && rate < mostRate;
  if (isLowered) {
    timeline.record('note', {
      text: `The rate was lowered to ${rate} a second: half of what the service was measured to hold with one pod gone.`,
    });
  }
  const mayEase = scenario.ease ?? prepared.rate === undefined;
  return {
    ...main.plan,
    ...pacing(main.plan.requests, { rate, pods: pods.length, mayEase, isLowered, timeoutMs, workloads: among }),
    ...(!dialPods(main.plan.routes) && { aimIntervalMs: undefined }),
    routes: url ? [...main.plan.routes, 'url'] : main.plan.routes,
    otherPorts: otherPorts.map(({ plan }) => plan),
    rate,
    bulkRate: scenario.load,
    keyPrefix: runId,
    url,
    lagMs: prepared.lagMs,
    timeoutMs,
  };
}
