import type { Excuse } from './excuse.ts';

/** The aimed probes go faster than the steady ones, and may themselves have used up a pod's allowance. */
export const rateLimit: Excuse<'rate-limit'> = {
  id: 'rate-limit',
  effect: 'inconclusive',
  because: 'on a stopping pod that may have been limiting the rate of the aimed probes',
  advice: 'Give a --rate that the service allows. The aimed probes then stay within it.',
  covers:
    ({ load }) =>
    ({ failure, shutdown }) =>
      load?.aimsFreely === true && shutdown !== undefined && failure.status === 429,
};
