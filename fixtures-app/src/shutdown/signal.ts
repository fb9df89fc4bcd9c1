/** Aborts on SIGTERM or SIGINT, with the signal's name as its reason. */
export function stopSignal(): AbortSignal {
  const controller = new AbortController();
  // The handlers stay, so that a second signal cannot cut the shutdown short.
  for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, () => controller.abort(signal));
  return controller.signal;
}
