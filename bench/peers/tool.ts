import { sum } from '../../harness/src/support/numbers.ts';

export interface Load {
  port: number;
  rate: number;
  seconds: number;
  /** When the server gets its stop signal, from the first request. Only no502 can make use of that. */
  signalMs?: number;
  /** `mixed` is a tool's default: kept connections for the peers, and for no502 both kinds in turn. */
  connections: 'kept' | 'new' | 'mixed';
}

export interface Report {
  /** The requests whose outcome the tool has reported. */
  accounted: number;
  /** Every status that it reported as a failure. */
  failedWith: Set<number>;
}

/** Starts a load generator as a process of its own. */
export type Tool = (load: Load) => { pid: number; report: Promise<Report> };

export const urlOf = ({ port }: Load): string => `http://127.0.0.1:${port}/`;

export const reportOf = (countsByStatus: [status: string, count: number][]): Report => ({
  accounted: sum(countsByStatus.map(([, count]) => count)),
  failedWith: new Set(countsByStatus.map(([status]) => Number(status)).filter((status) => status >= 400)),
});
