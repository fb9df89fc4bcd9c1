import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import type { Result } from 'no502';
import type { Row } from './row.ts';
import { bin, onNode, scratch, sound } from './runs.ts';

const megabytes = (status: string): number => Number(/VmRSS:\s*(\d+)/.exec(status)?.[1]) / 1024;

/** Ten minutes of faults at 1,000 requests a second, with memory and conntrack sampled every 10 s. Linux only. */
export async function benchSoak(): Promise<Row[]> {
  const file = join(scratch, 'soak.json');
  const faults = [{ randomMix: { duration: '10m', seed: 1 } }];
  writeFileSync(
    file,
    JSON.stringify({ target: { manifests: [sound[0]], replicas: 3 }, rate: 1000, lag: '3s', faults }),
  );
  const run = execa('node', [bin, 'run', file, '--json', '--out', join(scratch, 'soak')], { reject: false });
  const samples: { harness: number; agent: number; conntrack: number }[] = [];
  const read = 'cat /proc/sys/net/netfilter/nf_conntrack_count; cat /proc/$(pgrep -of "^node .*agent.mjs")/status';
  while (samples.length < 57) {
    await sleep(10_000);
    const node = await onNode(['sh', '-c', read]);
    samples.push({
      harness: megabytes(readFileSync(`/proc/${run.pid}/status`, 'utf8')),
      agent: megabytes(node),
      conntrack: Number.parseInt(node),
    });
  }
  const { verdict, requests, causes } = (JSON.parse((await run).stdout) as Result).scenarios[0]!;
  for (const { id, evidence } of causes) console.error(`${id}: ${evidence}`);
  const limit = Number(await onNode(['cat', '/proc/sys/net/netfilter/nf_conntrack_max']));
  const peak = (key: keyof (typeof samples)[number], from = 0, to = Infinity): number =>
    Math.round(Math.max(...samples.slice(from, to).map((sample) => sample[key])));
  const memory = (key: 'harness' | 'agent'): Row => ({
    what: `Its ${key}'s memory, in minutes 2 to 4 and in the last two`,
    measured: `${peak(key, 12, 24)} MB, ${peak(key, -12)} MB`,
    target: 'flat, under 300 MB',
    holds: peak(key) < 300 && peak(key, -12) < peak(key, 12, 24) * 1.25,
  });
  return [
    {
      what: '10 minutes at 1,000 a second',
      measured: `${verdict}: ${requests.sent} sent, ${requests.failed} failed, ${requests.unsent} unsent; conntrack ${peak('conntrack')} of ${limit}`,
      target: 'no exhaustion',
      holds: verdict === 'pass',
    },
    memory('harness'),
    memory('agent'),
  ];
}
