import { parseDuration } from '../support/duration.ts';

/** How long routes keep sending to a deleted pod, in seconds. Traefik's is measured, and the others are from users' public reports. */
export const lagPresets = { traefik: 3, 'ingress-nginx': 5, 'aws-alb': 25, gke: 40, 'aws-nlb': 120 };

export type LagPreset = keyof typeof lagPresets;

/** Milliseconds in a duration or a preset's name; undefined for anything else. */
export const parseLag = (given: string | number): number | undefined =>
  Object.hasOwn(lagPresets, given) ? lagPresets[given as LagPreset] * 1000 : parseDuration(given);
