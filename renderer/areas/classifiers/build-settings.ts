import type { MethodName } from '../../../worker/contract/jobs/build.ts';
import { METHOD_OPTIONS } from '../../../worker/contract/data/methods.ts';
import type { ReferenceKind } from '../../../worker/contract/data/reference.ts';

/** Returns the build settings that apply to `method`. CoMeta is not calibrated on genomes. */
export function getBuildFields(method: MethodName, kind?: ReferenceKind): string[] {
  const isCalibrated = method !== 'cometa' || kind !== 'genomes';
  const methodFields = Object.keys(METHOD_OPTIONS[method].build);
  return ['k', ...methodFields.filter((key) => isCalibrated || key !== 'calibrate'), 'seed'];
}

/** Increments the highest existing version of `name`: `Gut` is followed by `Gut v2`. */
export function getNextVersionName(name: string, existingNames: string[]): string {
  const base = name.replace(/ v\d+$/, '');
  const versions = existingNames.map(
    (other) => (other.startsWith(`${base} v`) && Number(other.slice(base.length + 2))) || 1,
  );
  return `${base} v${Math.max(1, ...versions) + 1}`;
}
