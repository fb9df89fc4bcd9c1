import { expect, test } from 'vitest';
import { parseProcessTree } from './process-tree.ts';

const listing = (...processes) =>
  [
    ...processes.map(([pid, parent]) => `==> /proc/${pid}/stat <==\n${pid} (a (b) c) S ${parent} 1 1 0\n`),
    ...processes.map(([pid, , ...words]) => `==> /proc/${pid}/cmdline <==\n${words.join('\0')}\0`),
    ...processes.map(([pid]) => `lrwxrwxrwx 1 root root 0 Jan  1 00:00 /proc/${pid}/cwd -> /app`),
  ].join('\n');

test('gives each kind of process once, and leaves out the one that asked', () => {
  const processes = [
    [1, 0, 'npm start', ''],
    [7, 1, 'sh', '-c', 'node a.js'],
    [8, 7, 'node', 'a.js'],
    [9, 7, 'node', 'a.js'],
    [20, 0, 'head'],
  ];
  expect(parseProcessTree(listing(...processes))).toEqual([
    { depth: 0, programs: ['npm'] },
    { depth: 1, programs: ['sh'] },
    { depth: 2, programs: ['node', 'a.js'], start: { command: ['node', 'a.js'], workingDir: '/app' } },
  ]);
});

test.for([
  [
    ['/usr/bin/python3', '/usr/bin/gunicorn', '--password', 'secret'],
    ['python3', 'gunicorn'],
  ],
  [
    ['python3', '-m', 'uvicorn', 'secret'],
    ['python3', 'uvicorn'],
  ],
  [['node', '-e', 'secret'], ['node']],
  [
    ['node', 'a.js', 'secret'],
    ['node', 'a.js'],
  ],
  [['redis-server', 'secret'], ['redis-server']],
  [['nginx: master process nginx -g secret'], ['nginx']],
])('of %j it keeps only %j', ([words, programs]) => {
  expect(parseProcessTree(listing([1, 0, ...words]))).toEqual([{ depth: 0, programs }]);
});

test("a pod's shared processes, or none, give nothing", () => {
  expect(parseProcessTree(listing([1, 0, '/pause'], [2, 1, 'node']))).toEqual([]);
  expect(parseProcessTree('')).toEqual([]);
});
