import * as z from 'zod';
import { fault, scenarioSchema, writtenFault } from './schema.ts';

const options = { io: 'input', unrepresentable: 'any', target: 'draft-7' } as const;

/** The schema of a YAML scenario, for editors. */
export function scenarioJsonSchema(): object {
  const { $schema: _, ...faults } = z.toJSONSchema(writtenFault, options);
  return z.toJSONSchema(scenarioSchema, {
    ...options,
    override: ({ zodSchema, jsonSchema }) =>
      void (zodSchema === (fault as unknown) && Object.assign(jsonSchema, faults)),
  });
}
