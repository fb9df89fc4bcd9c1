import * as z from 'zod';
import { scenarioSchema, targetFields } from '../scenario/schema.ts';

/** The fields of a scenario that hold for every run of a project. Which faults to apply is each command's own choice. */
export const settingsSchema = scenarioSchema
  .omit({ name: true, description: true, faults: true, toImage: true, seed: true, expect: true, checks: true })
  .extend({
    extends: z
      .union([z.string(), z.array(z.string())])
      .optional()
      .describe("Other settings files, such as your company's. What this file says wins"),
    target: targetFields.omit({ live: true, watch: true, namespace: true }).prefault({}),
  });

export type ParsedSettings = z.output<typeof settingsSchema>;

/** Settings as they are written, once they are known to be sound. */
export type WrittenSettings = z.input<typeof settingsSchema>;

/** The schema of no502.yaml, for editors. */
export const settingsJsonSchema = (): object =>
  z.toJSONSchema(settingsSchema, { io: 'input', unrepresentable: 'any', target: 'draft-7' });
