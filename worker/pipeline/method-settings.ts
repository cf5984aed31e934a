/**
 * Rejects settings that the chosen method would ignore, since the user would assume that they were applied.
 */
import { METHOD_TITLES, type MethodName } from '../contract/jobs/build.ts';
import { formatFlag } from '../contract/common/command-line.ts';
import { InputError } from '../contract/common/failure.ts';
import { METHOD_OPTIONS, type MethodOptions } from '../contract/data/methods.ts';

type JobKind = keyof MethodOptions;

const getUnsupportedFields = (job: JobKind, method: MethodName) =>
  Object.values(METHOD_OPTIONS)
    .flatMap((options) => Object.entries(options[job]))
    .filter(([key]) => !(key in METHOD_OPTIONS[method][job]));

/** Returns `settings` without the keys that only the other method uses. */
export function pickMethodSettings(job: JobKind, method: MethodName, settings: object): object {
  const unsupportedFields = new Map(getUnsupportedFields(job, method));
  return Object.fromEntries(Object.entries(settings).filter(([key]) => !unsupportedFields.has(key)));
}

/**
 * Throws if an unsupported setting differs from its default. Defaults pass, because the schema has filled
 * them in.
 */
export function assertMethodSettings(job: JobKind, method: MethodName, settings: object): void {
  const values = new Map(Object.entries(settings));
  const unsupportedFlags = getUnsupportedFields(job, method)
    .filter(([key, field]) => values.get(key) !== field.parse(undefined))
    .map(([key]) => formatFlag(key));
  if (unsupportedFlags.length === 0) return;
  const advice = job === 'build' ? 'choose the other method with --method' : 'use a CoMeta classifier';
  throw new InputError(
    `This classifier’s method is ${METHOD_TITLES[method]}, which does not use ${unsupportedFlags.join(' or ')}. ` +
      `Leave ${unsupportedFlags.length > 1 ? 'them' : 'it'} out, or ${advice}.`,
  );
}
