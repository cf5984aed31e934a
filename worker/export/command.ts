import * as z from 'zod';
import { formatFlag } from '../contract/common/command-line.ts';

type Field = z.core.JSONSchema.JSONSchema;

/** Quotes `value` as one POSIX shell word. */
export function quoteShellWord(value: unknown): string {
  const text = String(value);
  return /^[\w./,:+=@%-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/**
 * The inverse of option parsing. Non-boolean defaults are written explicitly, since a later release may
 * change them.
 */
function toOptionArguments(key: string, field: Field, value: unknown): unknown[] {
  if (typeof value === 'boolean') return value === Boolean(field.default) ? [] : [formatFlag(key, value)];
  if (!Array.isArray(value)) return value === undefined ? [] : [formatFlag(key), value];
  if (value.length === 0) return [];
  if ((field.items as Field).repeatable) return value.flatMap((item) => [formatFlag(key), item]);
  return [formatFlag(key), ...((field.items as Field).path ? value : [value.join(',')])];
}

/** Returns the command that runs a job with `params`. `words` are the command's name and its operands. */
export function formatCommandLine(
  words: string[],
  schema: z.ZodType,
  params: object,
  formatPaths = (paths: string[]) => paths,
): string {
  const fields = z.toJSONSchema(schema, { io: 'input' }).properties as Record<string, Field>;
  const values = new Map(Object.entries(params));
  const options = Object.entries(fields).flatMap(([key, field]) => {
    const value = values.get(key);
    if (value && field.path) return toOptionArguments(key, field, formatPaths([value])[0]);
    return toOptionArguments(
      key,
      field,
      value && (field.items as Field | undefined)?.path ? formatPaths(value) : value,
    );
  });
  return ['metamer', ...words, ...options].map(quoteShellWord).join(' ');
}
