import { describe, expect, test } from 'vitest';
import { scenarioTest } from 'no502/vitest';
import application from '../../application.ts';
import badRelease from '../../bad-release.ts';
import database from '../../database.ts';
import databaseDown from '../../database-down.ts';
import deletePods from '../../delete-pods.ts';
import durability from '../../durability.ts';
import eviction from '../../eviction.ts';
import nodeDrain from '../../node-drain.ts';
import randomMix from '../../random-mix.ts';
import rollback from '../../rollback.ts';
import rollingDeploy from '../../rolling-deploy.ts';
import scale from '../../scale.ts';
import upgrade from '../../upgrade.ts';
import { causesOf, no502 } from '../testing/cli.ts';

// Two copies of the sample at once starve a small machine, so these take turns.
describe('on the shared cluster', () => {
  for (const scenario of [
    randomMix,
    databaseDown,
    rollingDeploy,
    rollback,
    badRelease,
    deletePods,
    scale,
    eviction,
    database,
    upgrade,
    application,
    durability,
  ])
    scenarioTest(scenario);

  test('forced-kill passes, and measures what the kill cost', async () => {
    const { exitCode, stderr, scenario } = await no502(['run', 'forced-kill']);
    expect(exitCode, stderr).toBe(0);
    expect(scenario.pods).toMatchObject([{ killed: true }]);
    expect(scenario.requests.expected).toBeGreaterThan(0);
  });

  test.for([
    ['control-lost', 'work-lost'],
    ['control-repeated', 'work-repeated'],
  ])('%s fails with %s', async ([name, cause]) => {
    const run = await no502(['run', name]);
    expect([run.exitCode, ...causesOf(run)], run.stderr).toEqual([1, cause]);
  });
});

scenarioTest(nodeDrain);
