import { InputError } from '../../support/errors.ts';

type Preference<T> = (candidate: T) => unknown;

/** Keeps the candidates that meet each preference in turn, passing over a preference that none meets. */
export const narrow = <T>(candidates: T[], preferences: Preference<T>[]): T[] =>
  preferences.reduce((left, prefer) => (left.some(prefer) ? left.filter(prefer) : left), candidates);

export interface Question<T> {
  flag: '--service' | '--port';
  /** What the candidates are, in the plural. */
  among: string;
  candidates: T[];
  label: (candidate: T) => string;
  /** The flag's value, and whether it names a candidate. */
  given: string | number | undefined;
  matches: (candidate: T, given: string) => boolean;
  preferences: Preference<T>[];
  /** A doubt is no reason to stop. */
  takesFirst?: boolean;
}

/** The candidate that the flag names, or the obvious one; undefined when there is none and none was asked for. */
export function choose<T>(question: Question<T>): T | undefined {
  const { flag, among, candidates, label, given, matches, preferences, takesFirst } = question;
  const list = (some: T[]): string => some.map((candidate) => `\n  ${label(candidate)}`).join('');
  const named = given === undefined ? candidates : candidates.filter((candidate) => matches(candidate, String(given)));
  if (given !== undefined && named.length === 0) {
    throw new InputError(
      `${flag} ${given} is none of the ${among}${candidates.length > 0 ? `:${list(candidates)}` : ': there are none.'}`,
    );
  }
  const best = narrow(named, preferences);
  if (best.length > 1 && !takesFirst)
    throw new InputError(`There are several ${among}. Choose one with ${flag}:${list(named)}`);
  return best[0];
}
