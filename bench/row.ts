export interface Row {
  what: string;
  measured: string;
  target: string;
  holds: boolean;
}

export const atMost = (what: string, seconds: number, most: number): Row => ({
  what,
  measured: `${seconds.toFixed(2)} s`,
  target: `at most ${most} s`,
  holds: seconds <= most,
});
