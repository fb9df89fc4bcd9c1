import { execa } from 'execa';
import { expect, test } from 'vitest';
import { causesOf, no502, scratch } from '../../../../scenarios/tests/testing/cli.ts';
import { stockImage } from '../../support/images.ts';

const server = (onSignal) => `
  let draining = false;
  const server = http.createServer((request, reply) => {
    if (request.url === '/health/ready') return reply.writeHead(draining ? 503 : 200).end();
    setTimeout(() => reply.writeHead(200, draining ? { connection: 'close' } : {}).end(), Number(process.env.DELAY));
  }).listen(8080);
  process.on('SIGTERM', () => { ${onSignal} });`;

const preflight = (command, ...flags) =>
  no502([
    'preflight',
    stockImage('node'),
    '--port',
    '8080',
    '--env',
    'DELAY=300',
    '--out',
    scratch(),
    ...flags,
    '--',
    ...command,
  ]);

test('a container that drains passes, with its readiness first', async () => {
  const { exitCode, stderr, scenario } = await preflight([
    'node',
    '-e',
    server('draining = true; setTimeout(() => server.close(), 700)'),
  ]);
  expect(exitCode, stderr).toBe(0);
  expect(scenario.pods).toMatchObject([{ killed: false, exitCode: 0, readinessTurned: true }]);
  expect(scenario.pods[0].inFlight).toBeGreaterThan(0);
});

test('one that exits at once cuts requests', async () => {
  const run = await preflight(['node', '-e', server('process.exit(0)')]);
  expect([run.exitCode, ...causesOf(run)], run.stderr).toEqual([1, 'requests-cut']);
});

test.for([
  ['closes its server', 'server.close()', 0, 'proven'],
  ['exits at once', 'process.exit(0)', 1, 'untested'],
])('a quick request shows whether one %s', async ([, onSignal, code, drain]) => {
  const script = `const server = http.createServer((_, reply) => reply.end()).listen(8080); process.on('SIGTERM', () => ${onSignal})`;
  const { exitCode, stderr, scenario } = await preflight(['node', '-e', script]);
  expect([exitCode, scenario.coverage.drain], stderr).toEqual([code, drain]);
});

test.for([
  ['whose handler does nothing', ['node', '-e', server('')], ['--grace', '4s']],
  ['behind a shell', ['sh', '-c', 'node -e "$0"; true', server('process.exit(0)')], []],
])('one %s ignores the signal', async ([, command, flags]) => {
  const run = await preflight(command, ...flags);
  expect([run.exitCode, ...causesOf(run)], run.stderr).toEqual([1, 'signal-ignored']);
  expect(run.scenario.pods).toMatchObject([{ killed: true }]);
});

test('one that crashes at the start is inconclusive, and is removed', async () => {
  const run = await preflight([
    'node',
    '-e',
    'setTimeout(() => { console.log("no database"); process.exit(7); }, 1500)',
  ]);
  expect([run.exitCode, ...causesOf(run)], run.stderr).toEqual([3, 'unhealthy-baseline']);
  expect(run.scenario.causes[0].evidence).toMatch(/exited with 7.*no database/);
  expect((await execa('docker', ['ps', '--all', '--quiet', '--filter=name=no502-preflight'])).stdout).toBe('');
});

test('an engine that only a Docker context names is found', async () => {
  const { stdout: host } = await execa('docker', ['context', 'inspect', '--format={{.Endpoints.docker.Host}}']);
  const { DOCKER_HOST: _, ...rest } = process.env;
  const options = { env: { ...rest, DOCKER_CONFIG: scratch() }, extendEnv: false };
  await execa('docker', ['context', 'create', 'other', '--docker', `host=${host}`], options);
  await execa('docker', ['context', 'use', 'other'], options);
  const command = ['--', 'node', '-e', server('draining = true; setTimeout(() => server.close(), 1000)')];
  const flags = ['--port', '8080', '--env', 'DELAY=300', '--out', scratch()];
  const { exitCode, stderr } = await no502(['preflight', stockImage('node'), ...flags, ...command], options);
  expect(exitCode, stderr).toBe(0);
});
