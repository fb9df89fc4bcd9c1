import { rmSync } from 'node:fs';
import { execa } from 'execa';
import { benchAim } from './aim.ts';
import { benchClocks } from './clocks.ts';
import { benchCommands } from './commands.ts';
import { benchFlakes } from './flakes.ts';
import { benchInterfaces } from './interfaces.ts';
import { benchJobs } from './jobs.ts';
import { benchOverheads } from './overheads.ts';
import { benchPeers } from './peers.ts';
import { benchRace } from './race.ts';
import type { Row } from './row.ts';
import { bin, scratch } from './runs.ts';
import { benchSoak } from './soak.ts';
import { benchStored } from './stored.ts';
import { benchCertify, benchCold, benchVerify } from './verify.ts';

type Parts = Record<string, () => Promise<Row[]>>;

const alone: Parts = {
  commands: benchCommands,
  stored: benchStored,
  peers: benchPeers,
  aim: benchAim,
  cold: benchCold,
};
const onCluster: Parts = {
  verify: benchVerify,
  race: benchRace,
  clocks: benchClocks,
  certify: benchCertify,
  jobs: benchJobs,
  interfaces: benchInterfaces,
  overheads: benchOverheads,
  soak: benchSoak,
  flakes: benchFlakes,
};

const names = Object.keys({ ...alone, ...onCluster });
const chosen = process.argv.length > 2 ? process.argv.slice(2) : names;
if (!chosen.every((name) => names.includes(name))) throw new Error(`The parts are: ${names.join(', ')}.`);

async function measure(parts: Parts): Promise<void> {
  for (const [name, part] of Object.entries(parts)) {
    for (const { what, measured, target, holds } of chosen.includes(name) ? await part() : []) {
      console.log(`| ${what} | ${measured} | ${target} | ${holds ? 'holds' : 'MISSED'} |`);
      if (!holds) process.exitCode = 1;
    }
  }
}

console.log('| What | Measured | Target | |\n|---|---|---|---|');
try {
  await measure(alone);
  if (chosen.some((name) => name in onCluster)) {
    process.env.NO502_CLUSTER ||= `no502-run-${process.pid}-bench`;
    await using stack = new AsyncDisposableStack();
    const { created } = JSON.parse((await execa('node', [bin, 'cluster', 'up', '--json'])).stdout) as {
      created: boolean;
    };
    if (created) stack.defer(async () => void (await execa('node', [bin, 'cluster', 'down'])));
    await measure(onCluster);
  }
} finally {
  rmSync(scratch, { recursive: true });
}
