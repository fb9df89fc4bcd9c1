import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { budgetSeconds } from './budget.ts';

const manifest = new URL('../../../k8s/order-service/deployment.yaml', import.meta.url);
const { metadata, spec } = parse(readFileSync(manifest, 'utf8'));

test('the Deployment declares the budget that the code keeps', () => {
  const phases = Object.entries(budgetSeconds).map(([phase, seconds]) => `${phase}=${seconds}s`);
  expect(metadata.annotations['no502.dev/shutdown-budget']).toBe(phases.join(', '));
});

test('the hook and all phases fit in the grace period', () => {
  const { containers, terminationGracePeriodSeconds } = spec.template.spec;
  const hookSeconds = Number(/sleep (\d+)/.exec(containers[0].lifecycle.preStop.exec.command.join(' '))[1]);
  const total = Object.values(budgetSeconds).reduce((sum, seconds) => sum + seconds, hookSeconds);
  expect(total).toBeLessThan(terminationGracePeriodSeconds);
});
