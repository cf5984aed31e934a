import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { STARTER } from '../../worker/contract/data/starter.ts';
import { resolvePackagePath } from '../../worker/package.ts';
import { getWorkDirectory, METAMER, timeProcess } from '../harness.ts';

export const getAmpliconPath = (name: string) => join(getWorkDirectory('amplicons'), name);

/** Returns a classifier of the starter reference, which is built once. */
export function prepareClassifier(method: string): string {
  const directory = getAmpliconPath(method);
  const reference = resolvePackagePath(STARTER.file);
  if (!existsSync(directory))
    timeProcess([...METAMER, 'build', '--method', method, '--reference', reference, '--out', directory]);
  return directory;
}
