import { fileURLToPath } from 'node:url';
import manifest from '../package.json' with { type: 'json' };

export const VERSION = manifest.version;

/**
 * Resolves `path` relative to the package root. This module and every bundle in dist/ are one directory below
 * that root.
 */
export function resolvePackagePath(path: string): string {
  const file = fileURLToPath(new URL(`../${path}`, import.meta.url));
  // Resources are read through the same code as user files, so the packaged app stores them outside its ASAR
  // archive.
  return path.startsWith('resources') ? file.replace(/app\.asar(?=[\\/])/, '$&.unpacked') : file;
}
