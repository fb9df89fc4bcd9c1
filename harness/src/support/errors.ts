/** The user's flags or files are wrong. The message names the file and line where there is one. */
export class InputError extends Error {
  override name = 'InputError';
}

/** The machine or the cluster failed, through no fault of the workload. The message names the next step. */
export class SetupError extends Error {
  override name = 'SetupError';
}

export function messageOf(error: unknown): string {
  if (error instanceof SuppressedError) return `${messageOf(error.suppressed)}\n${messageOf(error.error)}`;
  return error instanceof Error ? error.message : String(error);
}
