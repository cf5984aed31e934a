import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { MethodName } from '../../worker/contract/jobs/build.ts';
import { STARTER } from '../../worker/contract/data/starter.ts';
import { resolvePackagePath } from '../../worker/package.ts';
import { METAMER, timeProcess, getWorkDirectory } from '../harness.ts';

export const timeCli = (...args: string[]) => timeProcess([...METAMER, ...args]);

/** Built from the starter reference, once. */
export function buildStarterClassifier(method: MethodName): string {
  const out = join(getWorkDirectory('study'), method);
  if (!existsSync(out))
    timeCli('build', '--method', method, '--reference', resolvePackagePath(STARTER.file), '--out', out);
  return out;
}
