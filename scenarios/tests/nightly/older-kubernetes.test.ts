import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { bin, scratch } from '../testing/cli.ts';

// In the lab, a second lab has both. With a Docker of the host's, only the version can be chosen here.
const isInLab = process.env.NO502_IMAGE_KIND?.startsWith('lab/');

test(`the sample passes on Kubernetes 1.31${isInLab ? ', and on Docker’s containerd image store' : ''}`, async () => {
  const out = scratch();
  const command = ['node', bin, 'run', '--out', out];
  const env = { NO502_CLUSTER: 'no502-none', ...(!isInLab && { NO502_IMAGE_KIND: 'kindest/node:v1.31.12' }) };
  const [program, ...args] = isInLab ? ['scripts/older-lab', 'run', ...command] : command;
  const { exitCode, stderr } = await execa(program, args, { env, reject: false });
  expect(exitCode, stderr).toBe(0);
  expect(readFileSync(join(out, 'timeline.jsonl'), 'utf8')).toContain('"version":"v1.31.');
});
