export const formatCount = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ',');

export const plural = (count: number, noun: string): string => `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;

/** One argument as a POSIX shell must be given it. */
export const shellWord = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

/** One line that a terminal shows as it is. A manifest's text must not move the cursor, or command a CI runner. */
export const asText = (text: string): string =>
  text
    .replaceAll(/\s*\n\s*/g, ' ')
    .replaceAll(
      /[\p{Cc}\p{Bidi_Control}]|#(?=#\[)|(?<=^|\s):(?=:[a-z])/giu,
      (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
    );

/** A document as no502 prints and stores it. */
export const toJson = (document: object): string => `${JSON.stringify(document, null, 2)}\n`;
