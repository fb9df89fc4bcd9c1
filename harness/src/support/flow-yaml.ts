import { dump } from 'js-yaml';

/** Fields as YAML, each on one line: `lifecycle: { preStop: { sleep: { seconds: 10 } } }`. */
export const fieldLines = (fields: Record<string, unknown>): string[] =>
  Object.entries(fields).map(([key, value]) => `${key}: ${flowValue(value)}`);

export function flowValue(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(flowValue).join(', ')}]`;
  if (typeof value === 'object' && value) return `{ ${fieldLines(value as Record<string, unknown>).join(', ')} }`;
  if (typeof value === 'string' && value.includes('\n')) return JSON.stringify(value);
  return dump([value], { flowLevel: 0, lineWidth: -1 }).trim().slice(1, -1);
}
