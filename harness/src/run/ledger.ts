import type { LedgerWrite } from '../../wire/outcomes.ts';
import { plainGet, type Plan } from '../../wire/plan.ts';
import type { ParsedScenario } from '../scenario/schema.ts';
import { isServing } from '../timeline/pods.ts';
import type { Agent } from '../traffic/agent.ts';
import { audit, demandNone, readerOfPath, type Counter } from '../traffic/ledger.ts';
import { headersForGet } from '../traffic/requests.ts';
import type { RunContext } from './context.ts';

function counterOf(
  { read }: NonNullable<ParsedScenario['ledger']>,
  { timeline }: RunContext,
  agent: Agent,
  plan: Plan,
): Counter {
  const headers = headersForGet(plan.requests.find((request) => request.ledger)!);
  const get = async (path: string): Promise<{ status: number; body: string }> => {
    const pods = timeline.pods.all().filter(isServing);
    const address = {
      host: pods[Math.floor(Math.random() * pods.length)]!.state.ip!,
      port: plan.podPort,
      tls: plan.tls,
    };
    const [reply] = await agent.call('ask', address, [plainGet(path, headers)], plan.timeoutMs, true);
    if (reply!.error) throw new Error(reply!.error);
    return { status: reply!.status!, body: reply!.body! };
  };
  const reader = typeof read === 'string' ? readerOfPath(read) : read;
  return (key) => reader(key, get);
}

/** Before any fault, makes sure that the ledger's reader can tell a missing write. */
export async function checkLedger(run: RunContext, agent: Agent, plan: Plan): Promise<void> {
  const { scenario, runId } = run.prepared;
  if (scenario.ledger) await demandNone(counterOf(scenario.ledger, run, agent, plan), `${runId}-never-written`);
}

/** Reads back what each agent wrote. */
export async function readLedger(
  run: RunContext,
  agents: Agent[],
  plan: Plan,
  byAgent: LedgerWrite[][],
): Promise<void> {
  const { ledger } = run.prepared.scenario;
  if (!ledger) return;
  const writes = byAgent.flatMap((own, index) =>
    own.map((write) => ({ ...write, at: Math.round(write.at - agents[index]!.offsetMs) })),
  );
  await audit(writes, counterOf(ledger, run, agents[0]!, plan), ledger.within, run.timeline, run.signal);
}
