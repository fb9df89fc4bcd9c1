import { findOrInstall } from './peers/install.ts';
import { no502 } from './peers/no502.ts';
import { k6 } from './peers/others.ts';
import type { Outage } from './peers/outages.ts';
import { startServer } from './peers/server.ts';
import type { Tool } from './peers/tool.ts';
import type { Row } from './row.ts';
import { scratch } from './runs.ts';

/** From the first request. The port closes a second after the signal, as that of a server that pauses first does. */
const shutdown = { signalMs: 2000, closeMs: 3000 };
const aroundMs = 250;
const rounds = 5;

/** Twenty outages of 1 ms around each of the two moments, at times that differ from round to round. */
const outagesOf = (round: number): Outage[] =>
  Object.values(shutdown)
    .flatMap((atMs) =>
      Array.from(
        { length: 20 },
        (_, index) => atMs - aroundMs + (index + (((index + 1) * (round + 1) * 0.618) % 1) * 0.9) * (aroundMs / 10),
      ),
    )
    .map((fromMs, index) => ({ fromMs, lengthMs: 1, status: 500 + index }));

async function shareNoticed(tool: Tool): Promise<number> {
  let [noticed, all] = [0, 0];
  for (let round = 0; round < rounds; round++) {
    const outages = outagesOf(round);
    using server = await startServer(outages, shutdown.closeMs);
    const { failedWith } = await tool({
      port: server.port,
      rate: 300,
      seconds: 4,
      connections: 'mixed',
      signalMs: shutdown.signalMs,
    }).report;
    noticed += outages.filter(({ status }) => failedWith.has(status)).length;
    all += outages.length;
  }
  return noticed / all;
}

/** Short outages near a shutdown, at the default rate. no502 is told when the signal is due, as it is in a run. */
export async function benchAim(): Promise<Row[]> {
  const [ours, other] = [await shareNoticed(no502(scratch)), await shareNoticed(k6(await findOrInstall('k6')))];
  return [
    {
      what: `Outages of 1 ms within ${aroundMs} ms of the signal or of the closing of the port, noticed at 300 a second`,
      measured: `no502 ${Math.round(ours * 100)}%, k6 ${Math.round(other * 100)}%`,
      target: '95%',
      holds: ours >= 0.95,
    },
  ];
}
