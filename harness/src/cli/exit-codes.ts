import type { Result } from '../result/result.ts';

export const exitCodes = {
  pass: 0,
  fail: 1,
  input: 2,
  inconclusive: 3,
  environment: 4,
  SIGINT: 130,
  SIGTERM: 143,
} as const;

/** Over several scenarios, a failure outranks the environment, which outranks an inconclusive run. A failed undo outranks all. */
export function exitCodeOf({ verdict, scenarios }: Result): number {
  if (scenarios.some(({ undoFailed }) => undoFailed)) return exitCodes.environment;
  const broken = scenarios.some(({ causes }) => causes.some(({ id }) => id === 'environment'));
  return verdict === 'inconclusive' && broken ? exitCodes.environment : exitCodes[verdict];
}
