const hidden = '[redacted]';
/** Shorter values, such as `1` or `on`, stand in every log by chance. */
const shortest = 4;

function spellingsOf(value: string): string[] {
  const base64 = Buffer.from(value).toString('base64');
  return [
    value,
    JSON.stringify(value).slice(1, -1),
    encodeURIComponent(value.toWellFormed()),
    new URLSearchParams({ '': value }).toString().slice(1),
    base64,
    Buffer.from(value).toString('base64url'),
  ];
}

/** Takes secrets out of text, as they are or as JSON, URLs, forms and base64 spell them. */
export function redactor(secrets: string[]): (text: string) => string {
  const values = new Set(secrets.map((value) => value.trim()).filter((value) => value.length >= shortest));
  const longestFirst = [...new Set([...values].flatMap(spellingsOf))].toSorted(
    (one, other) => other.length - one.length,
  );
  // The pieces are kept apart to the end, so that a value is never found in the mark that stands for another.
  return (text) =>
    longestFirst
      .filter((value) => text.includes(value))
      .reduce((pieces, value) => pieces.flatMap((piece) => piece.split(value)), [text])
      .join(hidden);
}

/** The secrets of a run, to which a login adds more. */
export class SecretKeeper {
  readonly #secrets: string[];
  #redact: ((text: string) => string) | undefined;

  constructor(secrets: string[]) {
    this.#secrets = secrets;
  }

  add(secrets: string[]): void {
    this.#secrets.push(...secrets);
    this.#redact = undefined;
  }

  redact = (text: string): string => (this.#redact ??= redactor(this.#secrets))(text);
}

/** For each flag whose value may be secret, the part of it that is left out. */
const secretParts: [flag: RegExp, part: RegExp][] = [
  [/^(--header|-H)$/, /(?<=^[^:]*: ?)[^ ].*/s],
  [/^(--set(-\w+)?|--from-set|--env|-e)$/, /(?<==).*/s],
  [/^--body$/, /^[^@].*/s],
  [/^(--path|--url)$/, /(?<=\?).*|(?<=:\/\/)[^/]*(?=@)/gs],
];

/** A command line without the values that may be secret, however short. */
export const withoutSecrets = (args: string[]): string[] =>
  args.map((arg, index) => {
    const [, attached = '', value = arg] = /^(--[\w-]+=|-\w(?=.))(.*)/s.exec(arg) ?? [];
    const flag = attached.replace(/=$/, '') || args[index - 1];
    const part = secretParts.find(([pattern]) => pattern.test(flag ?? ''))?.[1];
    return part ? attached + value.replace(part, hidden) : arg;
  });
