import type { Readable, Writable } from 'node:stream';
import { LineSplitter } from './lines.ts';

interface Envelope<T> {
  number: number;
  /** The last message that the sender has received. */
  seen: number;
  body: T;
}

/** About an hour of records. Past it the oldest go, and the other side sees the gap. */
const mostUnseen = 40_000;

/** One end of a link whose messages are numbered, so that they outlive a dropped connection or show a gap. */
export class Channel<Out, In> {
  readonly #receive: (message: In) => void;
  readonly #missed: (count: number) => void;
  #unseen: Envelope<Out>[] = [];
  #sent = 0;
  #seen = 0;
  #output: Writable | undefined;

  constructor(receive: (message: In) => void, missed: (count: number) => void) {
    this.#receive = receive;
    this.#missed = missed;
  }

  /** Carries on over a new connection. */
  attach(input: Readable, output: Writable): void {
    // A dropped connection is the other side's to notice and make again.
    this.#output = output.on('error', () => {});
    for (const envelope of this.#unseen) this.#write(envelope);
    const splitter = new LineSplitter();
    input
      .setEncoding('utf8')
      .on('error', () => {})
      .on('data', (text: string) => {
        for (const line of splitter.push(text)) this.#read(JSON.parse(line) as Envelope<In>);
      });
  }

  send(body: Out): void {
    const envelope = { number: ++this.#sent, seen: this.#seen, body };
    if (this.#unseen.push(envelope) > mostUnseen) this.#unseen.shift();
    this.#write(envelope);
  }

  #write(envelope: Envelope<Out>): void {
    if (this.#output?.writable) this.#output.write(`${JSON.stringify(envelope)}\n`);
  }

  #read({ number, seen, body }: Envelope<In>): void {
    this.#unseen = this.#unseen.filter((envelope) => envelope.number > seen);
    if (number <= this.#seen) return;
    if (number > this.#seen + 1) this.#missed(number - this.#seen - 1);
    this.#seen = number;
    this.#receive(body);
  }
}
