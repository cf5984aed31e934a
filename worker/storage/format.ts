import type * as z from 'zod';
import { InputError } from '../contract/common/failure.ts';

/** The format version of every stored file. migrations.ts upgrades each earlier version. */
export const FORMAT_VERSION = 2;

/** `detail` names the part of `file` that failed its check. */
export function createCorruptFileError(file: string, detail = 'it is incomplete or invalid'): InputError {
  return new InputError(
    `corrupt file: ${detail}. Restore the damaged file from a copy, or create it again.`,
    { file },
  );
}

export function assertSupportedVersion(version: number, file: string): void {
  if (version > FORMAT_VERSION) {
    throw new InputError(
      `format version ${version} is from a newer version of Metamer; this one reads up to ${FORMAT_VERSION}. Update Metamer to open it.`,
      { file },
    );
  }
  if (version < 1) throw createCorruptFileError(file, `its format version is ${version}`);
}

/** Parses `value`, the document `name` of `file`, and reports a schema violation as corruption. */
export function parseDocument<Value>(
  schema: z.ZodType<Value>,
  value: unknown,
  file: string,
  name: string,
): Value {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const [{ path, message }] = parsed.error.issues;
  throw createCorruptFileError(file, `invalid field "${[name, ...path].join('.')}" (${message})`);
}
