import { readFileSync } from 'node:fs';
import { findPackageJSON } from 'node:module';
import { dirname, join } from 'node:path';

const manifest = findPackageJSON(import.meta.url)!;

/** A path inside the no502 package, from source and from the bundle alike. */
export const packagePath = (...parts: string[]): string => join(dirname(manifest), ...parts);

export const version: string = (JSON.parse(readFileSync(manifest, 'utf8')) as { version: string }).version;
