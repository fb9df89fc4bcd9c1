import { createServer } from 'node:net';
import type { AgentCalls, Call, Message } from '../wire/calls.ts';
import { answer, createAgent } from './agent.ts';
import { Channel } from '../wire/channel.ts';
import { controlPort } from '../wire/plan.ts';

// The harness calls every second. If it was killed, the load must end by itself.
const abandoned = setTimeout(() => process.exit(1), 180_000);
process.on('SIGTERM', () => process.exit(0));

async function receive(call: Call): Promise<void> {
  abandoned.refresh();
  const { id, workload = 0 } = call;
  const agent = (agents[workload] ??= createAgent((entries) => channel.send({ entries, workload })));
  channel.send({ id, result: await answer(agent, call) });
}

const channel = new Channel<Message, Call>(
  (call) => void receive(call),
  () => process.exit(1),
);
const agents: AgentCalls[] = [];

// Loopback only: the harness comes in through the kubelet's port forwarding, and nothing else in the cluster can.
// The benchmark, which shares a machine's ports, names a Unix socket instead.
const path = process.env.NO502_CONTROL_SOCKET;
createServer({ noDelay: true }, (socket) => channel.attach(socket, socket)).listen(
  path ? { path } : { host: '127.0.0.1', port: controlPort },
);
