import { isGraceful } from '../../analysis/shutdowns.ts';
import type { Facts } from '../../analysis/facts.ts';
import { marginSeconds } from '../../policy/policy.ts';
import { formatSeconds } from '../../support/duration.ts';
import { largest } from '../../support/numbers.ts';

/** The least that a run which passed shows to be needed, as a sentence. Other requests and jobs may need more. */
export function leastNeeded({ shutdowns, settings, isLoaded }: Facts): string {
  const endings = shutdowns.filter(isGraceful).flatMap((shutdown) => shutdown.endings);
  const shutdownMs = largest([0, ...endings.map(({ exit, signalAt }) => (exit?.at ?? 0) - signalAt)]);
  const sleep = isLoaded ? Math.ceil(settings.lagMs / 1000) + marginSeconds.sleep : 0;
  const grace = Math.ceil(sleep + shutdownMs / 1000) + marginSeconds.grace;
  const ofSleep = isLoaded
    ? `a sleep of ${sleep} s (lag ${formatSeconds(settings.lagMs)} + ${marginSeconds.sleep} s) and `
    : '';
  return (
    `The least that this load needed is ${ofSleep}a grace period of ${grace} s (${isLoaded ? 'sleep + ' : ''}shutdown ${formatSeconds(shutdownMs)} + ${marginSeconds.grace} s). ` +
    'Slower work needs more, so no value is lowered.'
  );
}
