import { largest, smallest } from './numbers.ts';

const unitMs: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };

/** Milliseconds in `250ms`, `1.5s`, `1m30s` or a bare number of seconds; undefined for anything else. */
export function parseDuration(text: string | number): number | undefined {
  const written = String(text).trim();
  if (/^\d+(\.\d+)?$/.test(written)) return Number(written) * 1000;
  if (!/^(\d+(\.\d+)? ?(ms|s|m|h))+$/.test(written)) return undefined;
  return written
    .matchAll(/([\d.]+) ?(ms|s|m|h)/g)
    .reduce((sum, [, amount, unit]) => sum + Number(amount) * unitMs[unit!]!, 0);
}

/** Milliseconds as seconds, to the hundredth. */
export const toSeconds = (ms: number): number => Math.round(ms / 10) / 100;

/** Milliseconds as people read them: `0.21 s`, `3.9 s`, `24 s`. */
export const formatSeconds = (ms: number): string => `${Number((ms / 1000).toFixed(Math.abs(ms) < 1000 ? 2 : 1))} s`;

/** The least and the most of several times: `2.1 to 2.4 s`, or one time if they read the same. */
export function formatRange(times: number[]): string {
  const [least, most] = [formatSeconds(smallest(times)), formatSeconds(largest(times))];
  return least === most ? most : `${least.replace(' s', '')} to ${most}`;
}
