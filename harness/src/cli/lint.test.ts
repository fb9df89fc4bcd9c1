import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { sound } from '../lint/testing/sound.ts';
import { folderWith } from '../manifests/testing/folder.ts';
import { object, toYaml, workload } from '../manifests/testing/objects.ts';
import { lintCommand } from './lint.ts';

beforeEach(() => void vi.stubEnv('GITHUB_ACTIONS', undefined));
afterEach(() => void vi.unstubAllEnvs());

async function run(objects, flags = {}) {
  const output = { stdout: '', stderr: '' };
  const capture = (name) =>
    vi.spyOn(process[name], 'write').mockImplementation((text) => Boolean((output[name] += text)));
  using _stdout = capture('stdout');
  using _stderr = capture('stderr');
  const passed = await lintCommand([folderWith({ 'a.yaml': toYaml(...objects) })], flags);
  return { passed, ...output };
}

test('an error fails, and a warning does not', async () => {
  expect(await run([workload()])).toMatchObject({
    passed: false,
    stdout: expect.stringContaining('R-SHUT-K8S-X2'),
    stderr: '',
  });
  expect(await run(sound({ budgets: [] }))).toMatchObject({
    passed: true,
    stdout: expect.stringContaining('1 warning'),
  });
});

const patch = object('apps/v1', 'Deployment', 'patch', { replicas: 1 });

test('says what it checked and what it skipped', async () => {
  expect((await run([patch, workload()])).stdout).toMatch(
    /skipped .*a.yaml:1 {2}Deployment patch.*1 workload checked/s,
  );
  expect(JSON.parse((await run([patch, workload()], { json: true })).stdout)).toMatchObject({
    checked: [{ kind: 'Deployment', name: 'web' }],
    skipped: [{ kind: 'Deployment', name: 'patch', line: 1, reason: expect.stringContaining('kustomize patch') }],
  });
});

test('an input with no workload is refused', async () => {
  await expect(run([patch])).rejects.toThrow(/No workload was checked[^]*a.yaml:1: Deployment patch/);
});

test('--lag raises the sleep that is asked for', async () => {
  expect(await run(sound(), { lag: 'aws-alb' })).toMatchObject({
    passed: false,
    stdout: expect.stringContaining('seconds: 27'),
  });
  await expect(run(sound(), { lag: 'soon' })).rejects.toThrow('--lag');
});

test('--json prints the findings, with the fields of the contract', async () => {
  const { findings } = JSON.parse((await run([workload()], { json: true })).stdout);
  expect(Object.keys(findings[0])).toEqual(['rule', 'severity', 'file', 'line', 'workload', 'message', 'fix']);
});

test.each([{ json: true }, { sarif: true }])('on GitHub, annotations stay out of the document of %j', async (flags) => {
  vi.stubEnv('GITHUB_ACTIONS', 'true');
  const { stdout, stderr } = await run([workload()], flags);
  expect(JSON.parse(stdout)).toHaveProperty(flags.json ? 'findings' : 'runs');
  expect(stderr).toMatch(/^::error file=/);
});

test('--sarif writes a file, and never over a manifest', async () => {
  const folder = folderWith({ 'web.yaml': toYaml(workload()) });
  const sarif = join(folder, 'out/lint.sarif');
  await run([workload()], { sarif });
  expect(JSON.parse(readFileSync(sarif, 'utf8')).version).toBe('2.1.0');
  await expect(run([workload()], { sarif: join(folder, 'web.yaml') })).rejects.toThrow('would overwrite');
  await expect(run([workload()], { sarif: true, json: true })).rejects.toThrow('both print to stdout');
});
