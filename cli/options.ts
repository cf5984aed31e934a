import { resolve } from 'node:path';
import { InvalidArgumentError, Option, type Command } from 'commander';
import * as z from 'zod';
import { formatFlag } from '../worker/contract/common/command-line.ts';
import { parseParams, resourceParams, seedParam } from '../worker/contract/jobs/job.ts';

type Field = z.core.JSONSchema.JSONSchema;

/**
 * Adds an option for each field of `schema`. Path lists are space-separated; other lists are comma-separated.
 */
export function addOptions(command: Command, schema: z.ZodObject, excludedKeys: string[] = []): Command {
  const { properties = {}, required = [] } = z.toJSONSchema(schema, { io: 'input' });
  for (const [key, field] of Object.entries(properties as Record<string, Field>)) {
    if (!excludedKeys.includes(key))
      command.addOption(createOption(key, field).makeOptionMandatory(required.includes(key)));
  }
  return command;
}

/** Accepts and ignores the resource and seed options, so that a script can pass them to every command. */
export function ignoreCommonOptions(command: Command): void {
  for (const key of Object.keys({ ...resourceParams, ...seedParam })) {
    if (!command.options.some((option) => option.attributeName() === key))
      command.addOption(new Option(`${formatFlag(key)} <value>`).hideHelp());
  }
}

function createOption(key: string, field: Field): Option {
  const isList = field.type === 'array';
  const item = isList ? (field.items as Field) : field;
  const isNumeric = item.type === 'number' || item.type === 'integer';
  const help = [
    field.default === true && 'Turn this off:',
    field.description,
    item.enum && `One ${isList ? 'or more ' : ''}of: ${item.enum.join(', ')}.`,
    field.type !== 'boolean' && String(field.default ?? '') && `Default: ${field.default}.`,
  ];
  const createWithHelp = (flags: string) => new Option(flags, help.filter(Boolean).join(' '));
  if (field.type === 'boolean') return createWithHelp(formatFlag(key, !field.default));
  // Paths are stored with results, so they are made absolute.
  if (item.path && !isList)
    return createWithHelp(`${formatFlag(key)} <path>`).argParser((path) => resolve(path));
  if (item.path) {
    return createWithHelp(`${formatFlag(key)} <path...>`).argParser((path, previous: string[] = []) => [
      ...previous,
      resolve(path),
    ]);
  }
  if (item.repeatable) {
    return createWithHelp(`${formatFlag(key)} <value>`).argParser((value, previous: string[] = []) => [
      ...previous,
      value,
    ]);
  }
  if (!isList) {
    const scalarOption = createWithHelp(`${formatFlag(key)} <${isNumeric ? 'number' : 'value'}>`);
    return isNumeric ? scalarOption.argParser(toNumber) : scalarOption;
  }
  return createWithHelp(`${formatFlag(key)} <a,b,..>`).argParser((text: string, previous: unknown[] = []) => {
    const values = text.split(',').map((value) => value.trim());
    return [...previous, ...(isNumeric ? values.flatMap(toNumbers) : values)];
  });
}

function toNumber(text: string): number {
  if (!text.trim() || Number.isNaN(Number(text))) throw new InvalidArgumentError('It is not a number.');
  return Number(text);
}

/** Parses one number, or an inclusive range such as `3-12`. */
function toNumbers(text: string): number[] {
  const range = /^(\d{1,3})(?:-|\.\.)(\d{1,3})$/.exec(text);
  if (!range) return [toNumber(text)];
  const [from, to] = [Number(range[1]), Number(range[2])];
  return Array.from({ length: to - from + 1 }, (_, offset) => from + offset);
}

/** Validates `options` against `schema`. Errors name the command-line flag. */
export function parseOptions<Schema extends z.ZodType>(schema: Schema, options: object): z.output<Schema> {
  return parseParams(schema, options, formatFlag);
}
