import { createLogUpdate } from 'log-update';
import { outcomeOf } from '../analysis/requests.ts';
import { isKill } from '../analysis/shutdowns.ts';
import { asText, formatCount, plural } from '../support/text.ts';
import { isServing, isTerminating } from '../timeline/pods.ts';
import type { Recording } from '../timeline/timeline.ts';
import { painter } from './layout.ts';

const spinner = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';

/** Shows scenarios as they run: a line for each step, and on a terminal a live line for each scenario under those. */
export function progress(stream: NodeJS.WriteStream, sharesTerminal = false) {
  const paint = painter(stream);
  const live =
    stream.isTTY && !sharesTerminal && process.env.TERM !== 'dumb'
      ? createLogUpdate(stream, { showCursor: true })
      : undefined;
  const statuses = new Set<() => string>();
  const draw = (): void =>
    statuses.size > 0 ? live?.([...statuses].map((status) => status()).join('\n')) : live?.clear();

  function print(line: string): void {
    live?.clear();
    stream.write(`${line}\n`);
    draw();
  }

  return (name: string, timeline: Recording) => {
    let [step, sent, retried] = ['preparing', 0, 0];
    const elapsed = (): string => paint('dim', `${(timeline.now() / 1000).toFixed(1).padStart(6)} s`);
    const say = (text: string, speaker = name): void =>
      void (speaker && print(`${elapsed()}  ${asText(speaker)}: ${asText(text)}`));
    const status = (): string => {
      const pods = timeline.pods.all();
      const failed = timeline.all('failed').length - retried;
      const frame = spinner[Math.floor(timeline.now() / 100) % spinner.length]!;
      const counts = [
        `${pods.filter(isServing).length} ready, ${pods.filter(isTerminating).length} stopping`,
        plural(sent + failed, 'request'),
        paint(failed > 0 ? 'red' : 'green', `${formatCount(failed)} failed`),
      ];
      return `${elapsed()}  ${paint('cyan', frame)} ${asText(`${name}: ${step}`)}${pods.length > 0 ? ` · ${counts.join(' · ')}` : ''}`;
    };

    const said = new Set<string>();
    const sayOnce = (text: string, what: string): void => void (said.has(what) || (said.add(what), say(text)));

    const stack = new DisposableStack();
    stack.use(
      timeline.listen((entry) => {
        if (entry.kind === 'served') sent += entry.count;
        else if (entry.kind === 'failed' && entry.retry === 'succeeded') retried++;
        else if (entry.kind === 'failed')
          sayOnce(`a request failed (${outcomeOf(entry)}, on the route ${entry.route})`, 'failure');
        else if (entry.kind === 'pod' && entry.deletion && entry.containers.some(({ exit }) => exit && isKill(exit)))
          sayOnce(`${entry.name} was killed`, 'kill');
        else if (entry.kind === 'note' && entry.announce) say(entry.text);
      }),
    );
    statuses.add(status);
    stack.defer(() => statuses.delete(status) && draw());
    if (live) stack.use(setInterval(draw, 100));
    return Object.assign(stack, { step: (text: string, speaker?: string) => say((step = text), speaker) });
  };
}
