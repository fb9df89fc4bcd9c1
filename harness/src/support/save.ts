import { existsSync, mkdirSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { InputError, messageOf } from './errors.ts';

/** Makes a folder and its parents, and says whether it had to. Node's `recursive` spins for ever under /proc. */
export function makeFolder(folder: string): boolean {
  const parent = dirname(resolve(folder));
  if (!existsSync(parent)) makeFolder(parent);
  try {
    mkdirSync(folder);
    return true;
  } catch (error) {
    if (existsSync(`${folder}/.`)) return false;
    throw error;
  }
}

/** Writes the file that `flag` names, and makes its folder. */
export async function save(flag: string, file: string, text: string): Promise<void> {
  try {
    makeFolder(dirname(file));
    await writeFile(file, text);
  } catch (cause) {
    throw new InputError(`${flag} cannot write ${file} (${messageOf(cause)}).`, { cause });
  }
}
