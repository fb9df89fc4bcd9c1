import * as z from 'zod';
import { durationSchema } from '../faults/fault.ts';
import { rules } from '../lint/rules.ts';
import { gates, standard, type Policy } from '../policy/standard.ts';

/** Of a grace period, after the sleep: a short drain, and a margin before the kill. */
const leastLeftSeconds = 10;

const ruleId = z.enum(rules.map(({ id }) => id));
const probePath = z.string().regex(/^\/\S*$/, 'a path starts with /');
const seconds = durationSchema
  .transform((ms) => ms / 1000)
  .pipe(z.int('expected whole seconds').min(1, 'expected 1 s or more').max(86_400, 'expected a day or less'));

const waiver = z.strictObject({
  workload: z.string().min(1).describe('name, kind/name or namespace/kind/name, in which * stands for any text'),
  rules: z.array(ruleId).min(1).optional().describe('By default, all'),
  reason: z.string().regex(/\S/, 'a waiver needs a reason'),
});

export const policySchema = z
  .strictObject({
    sleep: seconds.prefault(`${standard.sleepSeconds}s`).describe('The least preStop sleep'),
    gracePeriod: seconds.prefault(`${standard.graceSeconds}s`).describe('The least terminationGracePeriodSeconds'),
    readinessPath: probePath.default(standard.readinessPath),
    livenessPath: probePath.default(standard.livenessPath),
    rules: z
      .partialRecord(ruleId, z.enum(['error', 'warning', 'off']))
      .default({})
      .describe("The severity of each of a rule's findings"),
    waivers: z.array(waiver).default([]).describe('For workloads that you cannot annotate'),
    gate: z
      .enum(gates)
      .default(standard.gate)
      .describe('What fails lint: every error, or only those that will lose requests'),
  })
  .transform(({ sleep, gracePeriod, ...rest }, context): Policy => {
    if (gracePeriod < sleep + leastLeftSeconds)
      context.addIssue(
        `a sleep of ${sleep} s needs a gracePeriod of ${sleep + leastLeftSeconds} s or more, not ${gracePeriod} s`,
      );
    return { ...rest, sleepSeconds: sleep, graceSeconds: gracePeriod };
  });
