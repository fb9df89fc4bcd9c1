import type { WatchedPod } from '../../wire/plan.ts';
import { dialPods, steadyRoutes } from '../../wire/routes.ts';
import type { WorkloadRecorder } from '../cluster/observe/workload-recorder.ts';
import type { Pod } from '../timeline/pods.ts';
import type { Agent } from '../traffic/agent.ts';
import { aimAtDeletedPods } from '../traffic/aim.ts';
import { takeBaseline } from '../traffic/baseline.ts';
import { followEndpoints } from '../traffic/endpoints.ts';
import { pollPlan, pollPods } from '../traffic/poll.ts';
import type { RunContext } from './context.ts';
import { openLedger, startJobs, type LedgerAudit } from './ledger.ts';
import { portPairs } from './members.ts';
import { planLoad, portNames } from './plan-load.ts';

/** Requests in the baseline of a workload that shares the rate. */
const baselineAmongOthers = 20;

/** One workload's traffic, from its warm-up to the reading of its ledger. */
export class Traffic {
  readonly #run: RunContext;
  readonly #agents: [Agent, ...Agent[]];
  #audit: LedgerAudit | undefined;

  constructor(run: RunContext, agents: [Agent, ...Agent[]]) {
    this.#run = run;
    this.#agents = agents;
  }

  /** Warms each route up, starts the load, and takes the baseline. */
  async start(recorder: WorkloadRecorder): Promise<void> {
    const [run, agents] = [this.#run, this.#agents];
    const { prepared, members, timeline, undo } = run;
    const { scenario, target, initial, requests, lagMs } = prepared;
    const [planned, [agent], { ledger }] = [initial ?? target, agents, scenario];
    function ownOf(pod: Pod): Pick<WatchedPod, 'ports' | 'asks'> {
      const own = members.targetOf(pod);
      if (own === planned) return {};
      const ports = portPairs(planned, own).flatMap(([one, other]) =>
        one.serving && other.serving ? [[one.serving.port, other.serving.port] as const] : [],
      );
      return { ports: Object.fromEntries(ports), asks: pollPlan(own, scenario.target, requests)?.asks };
    }

    undo.use(followEndpoints(agents, timeline, () => recorder.endpoints));
    if (dialPods(scenario.routes ?? steadyRoutes))
      undo.use(pollPods(agent, timeline, pollPlan(planned, scenario.target, requests), ownOf));
    if (initial?.service) {
      const plan = await planLoad(run, initial, agent);
      if (ledger && !ledger.service) this.#audit = await openLedger(ledger, run, agent, plan);
      undo.use(aimAtDeletedPods(agent, timeline, lagMs, (pod) => ownOf(pod).ports));
      await takeBaseline(run, agents, plan, portNames(initial), prepared.among > 1 ? baselineAmongOthers : undefined);
    }
    if (ledger?.service) this.#audit = await startJobs(ledger, ledger.service, run, agent);
  }

  /** Waits for what is in flight, and reads the ledger back unless the workload has halted. */
  async stop(): Promise<void> {
    const writes = await Promise.all(
      this.#agents.map(async (agent) =>
        (await agent.call('stop')).map((write) => ({ ...write, at: Math.round(write.at - agent.offsetMs) })),
      ),
    );
    if (!this.#run.signal.aborted) await this.#audit?.(writes.flat());
  }
}
