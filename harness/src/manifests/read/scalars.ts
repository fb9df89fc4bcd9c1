export type Scalar = string | number | boolean | null;

const spellings = (value: Scalar, ...words: string[]): [string, Scalar][] =>
  words
    .flatMap((word) => [word, word.toUpperCase(), word.charAt(0).toUpperCase() + word.slice(1)])
    .map((word) => [word, value]);

const modernWords = new Map([
  ...spellings(null, '', '~', 'null'),
  ...spellings(true, 'true'),
  ...spellings(false, 'false'),
]);

const kubernetesWords = new Map([
  ...modernWords,
  ...spellings(true, 'y', 'yes', 'on'),
  ...spellings(false, 'n', 'no', 'off'),
]);

function decimal(text: string): number | undefined {
  const number = /^[-+]?(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i.test(text) ? Number(text) : NaN;
  return Number.isFinite(number) ? number : undefined;
}

/** An unquoted scalar as kubectl reads it: YAML 1.1, less its dates and its base-60 numbers. */
export function kubernetesScalar(text: string): Scalar {
  const word = kubernetesWords.get(text);
  if (word !== undefined) return word;
  if (!/^[-+.\d]/.test(text)) return text;
  const digits = text.replaceAll('_', '');
  const [, sign, based] = /^([-+]?)(0x[\da-f]+|0b[01]+|0o?[0-7]+)$/i.exec(digits) ?? [];
  if (based === undefined) return decimal(digits) ?? text;
  const amount = Number(based.replace(/^0(?=\d)/, '0o'));
  return sign === '-' ? 0 - amount : amount;
}

/** An unquoted scalar with none of YAML 1.1's surprises: `no` is a word, and `010` is ten. */
export function modernScalar(text: string): Scalar {
  const word = modernWords.get(text);
  return word !== undefined ? word : (decimal(text) ?? text);
}
