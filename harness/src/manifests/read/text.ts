import { createReadStream } from 'node:fs';
import type { Readable } from 'node:stream';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { InputError, messageOf } from '../../support/errors.ts';
import { limits, megabyte } from './limits.ts';

export const stdinName = '<stdin>';

/** The start of a stream, up to the limit on size, and whether that was all of it. */
async function readStart(stream: Readable, file: string): Promise<{ text: string; whole: boolean }> {
  const chunks: Buffer[] = [];
  let room = limits.fileMegabytes * megabyte;
  try {
    for await (const chunk of stream as AsyncIterable<Buffer>) {
      chunks.push(chunk);
      if ((room -= chunk.length) < 0) break;
    }
  } catch (cause) {
    throw new InputError(`${file}: cannot be read (${messageOf(cause)}).`, { cause });
  }
  return { text: legacyHookDecode(Buffer.concat(chunks), 'utf-8'), whole: room >= 0 };
}

function refuseSize(file: string): never {
  throw new InputError(`${file} is larger than ${limits.fileMegabytes} MB. Split it.`);
}

/** A file's text. It is empty when the file does not match `wanted`, and then its size does not matter. */
export async function readText(file: string, wanted?: RegExp): Promise<string> {
  const { text, whole } = await readStart(createReadStream(file), file);
  if (wanted && !wanted.test(text)) return '';
  return whole ? text : refuseSize(file);
}

let stdin: Promise<string> | undefined;

/** Standard input can be read only once, and `tune` and `certify` read their manifests for each run. */
export function readStdin(): Promise<string> {
  if (process.stdin.isTTY) throw new InputError('"-" reads manifests from a pipe, and nothing is piped in.');
  return (stdin ??= readStart(process.stdin, stdinName).then(({ text, whole }) =>
    whole ? text : refuseSize(stdinName),
  ));
}
