import { destination, pino } from 'pino';

// Synchronous, so that the last lines are out before the process exits.
export const log = pino({ base: null, formatters: { level: (level) => ({ level }) } }, destination({ sync: true }));
