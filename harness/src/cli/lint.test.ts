import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { repository } from '../lint/testing/repository.ts';
import { sound } from '../lint/testing/sound.ts';
import { folderWith } from '../manifests/testing/folder.ts';
import { object, toYaml, workload } from '../manifests/testing/objects.ts';
import { lintCommand } from './lint.ts';

beforeEach(() => void vi.stubEnv('GITHUB_ACTIONS', undefined));
afterEach(() => void vi.unstubAllEnvs());

const run = (objects, flags = {}) => runOn({ 'a.yaml': toYaml(...objects) }, flags);

async function runOn(files, flags = {}) {
  const output = { stdout: '', stderr: '' };
  const capture = (name) =>
    vi.spyOn(process[name], 'write').mockImplementation((text) => Boolean((output[name] += text)));
  using _stdout = capture('stdout');
  using _stderr = capture('stderr');
  const exitCode = await lintCommand([folderWith(files)], flags);
  return { exitCode, ...output };
}

test('an error fails, and a warning does not', async () => {
  expect(await run([workload()])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('R-SHUT-K8S-X2'),
    stderr: '',
  });
  expect(await run(sound({ budgets: [] }))).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('1 warning'),
  });
});

test('the gate can be on lost requests alone', async () => {
  const exitCode = async (container, gate) => (await run(sound({ container }), { gate })).exitCode;
  expect(await exitCode({ livenessProbe: undefined }, 'errors')).toBe(1);
  expect(await exitCode({ livenessProbe: undefined }, 'lost-requests')).toBe(0);
  expect(await exitCode({ lifecycle: undefined }, 'lost-requests')).toBe(1);
});

test('a file that cannot be read exits 2, and the rest is linted', async () => {
  expect(await runOn(repository)).toMatchObject({
    exitCode: 2,
    stdout: expect.stringMatching(/^Will lose requests.*Could not be read.*job.yaml.*3 workloads checked.*--exclude/s),
  });
  expect(await runOn(repository, { exclude: ['deploy', 'overlays'] })).toHaveProperty('exitCode', 1);
  await expect(runOn({ 'a.yaml': 'apiVersion: [', 'b.yaml': 'apiVersion: [' })).rejects.toThrow(/a.yaml:.*\n.*b.yaml:/);
});

const patch = object('apps/v1', 'Deployment', 'patch', { replicas: 1 });

test('says what it checked and what it skipped', async () => {
  expect((await run([patch, workload()])).stdout).toMatch(/Skipped.*a.yaml:1: Deployment patch.*1 workload checked/s);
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
    exitCode: 1,
    stdout: expect.stringContaining('seconds: 27'),
  });
  await expect(run(sound(), { lag: 'soon' })).rejects.toThrow('--lag');
});

test('--json prints the findings, with the fields of the contract', async () => {
  const { findings } = JSON.parse((await run([workload()], { json: true })).stdout);
  expect(Object.keys(findings[0])).toEqual([
    'rule',
    'severity',
    'file',
    'line',
    'workload',
    'message',
    'fix',
    'losesRequests',
    'kind',
    'definedAt',
    'overlays',
  ]);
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
