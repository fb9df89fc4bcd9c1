import type { V1Secret } from '@kubernetes/client-node';
import type { Manifest } from '../manifests/types.ts';

const hidden = '[redacted]';
/** Shorter values, such as `1` or `on`, stand in every log by chance. */
const shortest = 4;

function secretValues({ object }: Manifest): string[] {
  if (object.kind !== 'Secret') return [];
  const { data, stringData } = object as V1Secret;
  const encoded = Object.values(data ?? {}).map(String);
  return [
    ...encoded,
    ...encoded.map((value) => Buffer.from(value, 'base64').toString()),
    ...Object.values(stringData ?? {}).map(String),
  ];
}

/** Takes the values of Secrets and of request headers out of text, as they are or as JSON and URLs spell them. */
export function redactor(manifests: Manifest[], headers: string[]): (text: string) => string {
  const values = [
    ...manifests.flatMap(secretValues).flatMap((value) => value.split('\n')),
    // The token of `Bearer TOKEN`, and each cookie's value.
    ...headers.flatMap((value) => [value, ...value.split(/[ ;=]+/).filter((part) => part.length >= 8)]),
  ]
    .map((value) => value.trim())
    .filter((value) => value.length >= shortest)
    .flatMap((value) => [value, JSON.stringify(value).slice(1, -1), encodeURIComponent(value.toWellFormed())]);
  const longestFirst = [...new Set(values)].toSorted((one, other) => other.length - one.length);
  // The pieces are kept apart to the end, so that a value is never found in the mark that stands for another.
  return (text) =>
    longestFirst.reduce((pieces, value) => pieces.flatMap((piece) => piece.split(value)), [text]).join(hidden);
}

/** A command line without the values of its headers, however short. */
export const withoutHeaderValues = (args: string[]): string[] =>
  args.map((arg, index) =>
    /^(--header|-H)$/.test(args[index - 1] ?? '') || /^(--header=|-H.)/.test(arg)
      ? arg.replace(/:.*/s, `: ${hidden}`)
      : arg,
  );
