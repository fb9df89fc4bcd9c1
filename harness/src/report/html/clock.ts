/** A time of the run: `12.5 s`, or from ten minutes on `0:12:03.5`. */
export function clock(ms: number): string {
  const rounded = Math.round(ms / 10) * 10;
  if (rounded < 600_000) return `${rounded / 1000} s`;
  const minutesOn = new Date(rounded).toISOString().slice(14, 23);
  return `${Math.floor(rounded / 3_600_000)}:${minutesOn.replace(/\.?0{1,3}$/, '')}`;
}

/** `2027-01-02 03:12 UTC` */
export const dateOf = (stamp: string): string => `${stamp.slice(0, 16).replace('T', ' ')} UTC`;
