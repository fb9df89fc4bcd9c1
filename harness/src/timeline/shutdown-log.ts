const mention = /shut(ting)?[ _-]?down|sigterm|sigquit|signal|drain|graceful|terminating|stopping/i;
const duration = /duration_(s|seconds|ms)\\?["']?\s*[:=]\s*\\?["']?(\d+(?:\.\d+)?(?:e-?\d+)?)/i;

/** The part of a log line that speaks of a shutdown, with its duration if it has one. */
export function shutdownMention(line: string): string | undefined {
  const word = mention.exec(line)?.[0];
  return word && [word, duration.exec(line)?.[0]].filter(Boolean).join(' ');
}

/** The duration that a shutdown's log line gives, as JSON or as key=value. */
export function loggedShutdownMs(line: string): number | undefined {
  const [, unit, amount] = (mention.test(line) && duration.exec(line)) || [];
  return amount === undefined ? undefined : Number(amount) * (unit?.toLowerCase() === 'ms' ? 1 : 1000);
}
