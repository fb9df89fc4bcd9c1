import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

const minutes = 60_000;
const onCluster = { globalSetup: ['no502/vitest/setup'], testTimeout: 10 * minutes, hookTimeout: 5 * minutes };

export default defineConfig({
  test: {
    // A third run at once leaves a small machine no idle CPU, which makes runs inconclusive.
    maxConcurrency: availableParallelism() < 4 ? 2 : 3,
    // As it is under node_modules, the build is left to Node.
    server: { deps: { external: [/\/dist\//] } },
    projects: [
      {
        test: {
          name: 'unit',
          include: ['{harness,fixtures-app,bench,docs,scripts}/**/*.test.ts'],
          exclude: ['**/*.{docker,browser}.test.ts', '**/node_modules/**'],
          testTimeout: minutes,
        },
      },
      {
        test: {
          name: 'browser',
          include: ['harness/**/*.browser.test.ts'],
          testTimeout: minutes,
          hookTimeout: minutes,
        },
      },
      {
        test: {
          name: 'docker',
          include: ['{harness,fixtures-app}/**/*.docker.test.ts'],
          testTimeout: 3 * minutes,
          hookTimeout: 3 * minutes,
          sequence: { groupOrder: 1 },
        },
      },
      {
        test: {
          ...onCluster,
          name: 'cluster',
          include: ['scenarios/tests/*.test.ts'],
          fileParallelism: false,
          sequence: { groupOrder: 2 },
        },
      },
      {
        test: {
          ...onCluster,
          name: 'nightly',
          include: ['scenarios/tests/nightly/*.test.ts'],
          fileParallelism: false,
          sequence: { groupOrder: 3 },
        },
      },
    ],
  },
});
