import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { InputError, messageOf } from './errors.ts';

/** Writes the file that `flag` names, and makes its folder. */
export async function save(flag: string, file: string, text: string): Promise<void> {
  try {
    await mkdir(dirname(file), { recursive: true });
    await writeFile(file, text);
  } catch (cause) {
    throw new InputError(`${flag} cannot write ${file} (${messageOf(cause)}).`, { cause });
  }
}
