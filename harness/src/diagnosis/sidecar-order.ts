import type { Failed } from '../analysis/facts.ts';
import type { Ending, Shutdown } from '../analysis/shutdowns.ts';
import { isRefusal } from '../analysis/infer-pod.ts';
import { isWrongAnswer } from '../analysis/turned-away.ts';

/** A late watch dates the deletion, and every signal with it, too late by up to this. */
const slackMs = ({ pod, deletedAt }: Pick<Shutdown, 'pod' | 'deletedAt'>): number =>
  Math.max(250, deletedAt - pod.deletion.earliest);

/** The container whose end a pod's failures began with, while one that it served still had time to run. */
export function stoppedTooEarly(
  { pod, deletedAt, endings, main, unlinked }: Shutdown,
  first: Failed,
): Ending | undefined {
  const began = first.at + first.ms;
  const mainAsleep = began < main.signalAt - 250;
  // At a low rate the first failure can be a while in coming. That is safe to allow while nothing else has changed.
  const leftThen = ({ signalAt, exit }: Ending): boolean =>
    exit !== undefined &&
    began >= signalAt - slackMs({ pod, deletedAt }) &&
    first.at <= exit.latest + (mainAsleep ? 1500 : 250);
  const outlives = (ending: Ending, early: Ending): boolean =>
    (ending.exit?.latest ?? Infinity) >= (early.exit?.earliest ?? Infinity);
  const ordinary = endings.filter(({ spec }) => !spec.sidecar);
  if (!isRefusal(first)) {
    const early = ordinary.find((ending) => ending !== main && leftThen(ending) && outlives(main, ending));
    // Once both have their signal, a cut is the main container's own doing. So is an error from before the exit, or
    // with no socket between the two.
    const mayNeedIt = isWrongAnswer(first) && !unlinked;
    const leftFirst = early && mainAsleep && early.signalAt < main.signalAt - 250;
    if (early?.exit && (leftFirst || (mayNeedIt && began >= early.exit.earliest - 100))) return early;
  }
  // A proxy in front of the application, which left while the application's hook still ran.
  const [application = main] = ordinary;
  return application !== main && leftThen(main) && began < application.signalAt - 250 ? main : undefined;
}

/** The application whose end a proxy in front of it answered for, with a 502 or a 503, while the proxy still ran. */
export function applicationBehind({ pod, deletedAt, endings, main }: Shutdown, failure: Failed): Ending | undefined {
  const [application = main] = endings;
  const isProxyError = failure.error === 'status' && (failure.status === 502 || failure.status === 503);
  const hadStopped =
    failure.at + failure.ms >= application.signalAt - slackMs({ pod, deletedAt }) && !application.killed;
  return application !== main && isProxyError && hadStopped ? application : undefined;
}
