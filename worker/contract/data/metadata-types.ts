/** The types of metadata columns. Cells are stored as text, and parsed by column. */
import type { ColumnType, Metadata } from './metadata.ts';

const PLAIN_NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const GROUPED_NUMBER = /^[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/;
/** Numbers under such a heading are labels: cage 4 is not twice cage 2. */
const LABEL_HEADING =
  /(^|[^a-z])(id|code|sample|subject|patient|participant|donor|individual|animal|mouse|cage|litter|family|batch|run|plate|well|lane|barcode|group|treatment|condition|cohort|site|station|plot|block|tank|pair|rep(licate)?|sex)([^a-z]*(no|nr|number))?[^a-z]*$|^no\.?$/i;
const MILLISECONDS_PER_DAY = 86_400_000;

type ParsedColumn = (number | undefined)[];

/** A comma is a decimal mark if any of `cells` shows it, and otherwise separates thousands. */
function parseNumbers(cells: string[]): ParsedColumn {
  const hasDecimalComma = cells.some((cell) => /^[+−-]?\d*,\d+$/.test(cell) && !GROUPED_NUMBER.test(cell));
  return cells.map((cell) => {
    const signed = cell.replace('−', '-');
    const text = hasDecimalComma
      ? signed.replace(',', '.')
      : GROUPED_NUMBER.test(signed)
        ? signed.replaceAll(',', '')
        : signed;
    return PLAIN_NUMBER.test(text) && Number.isFinite(Number(text)) ? Number(text) : undefined;
  });
}

const TIME = String.raw`(?:[T ](?<hour>\d\d?):(?<minute>\d\d)(?::(?<second>\d\d))?Z?)?$`;
const DATE_FORMATS = [
  String.raw`^(?<year>\d{4})[-/](?<month>\d\d?)[-/](?<day>\d\d?)`,
  String.raw`^(?<day>\d\d?)[./-](?<month>\d\d?)[./-](?<year>\d{4})`,
  String.raw`^(?<month>\d\d?)[/-](?<day>\d\d?)[/-](?<year>\d{4})`,
].map((source) => new RegExp(source + TIME));

function parseDate(cell: string, format: RegExp): number | undefined {
  const { year, month, day, hour = 0, minute = 0, second = 0 } = format.exec(cell)?.groups ?? {};
  const date = new Date(Date.UTC(+year, +month - 1, +day, +hour, +minute, +second));
  return date.getUTCMonth() === +month - 1 && date.getUTCDate() === +day
    ? +date / MILLISECONDS_PER_DAY
    : undefined;
}

/** Returns the parse under each date format that fits every cell. Two mean that day and month are ambiguous. */
function parseDates(cells: string[]): ParsedColumn[] {
  const parses = DATE_FORMATS.map((format) => cells.map((cell) => parseDate(cell, format)));
  const complete = parses.filter((values) => !values.includes(undefined));
  return [...new Map(complete.map((values) => [String(values), values])).values()];
}

const getFilledRows = ({ rows }: Metadata, column: number) => rows.filter(({ values }) => values[column]);
const getFilledCells = (metadata: Metadata, column: number) =>
  getFilledRows(metadata, column).map(({ values }) => values[column]);

/** Returns the types that every cell of `column` can be read as. */
export function getPossibleTypes(metadata: Metadata, column: number): ColumnType[] {
  const cells = getFilledCells(metadata, column);
  if (cells.length === 0) return ['categorical'];
  if (!parseNumbers(cells).includes(undefined)) return ['categorical', 'numeric'];
  return parseDates(cells).length === 1 ? ['categorical', 'date'] : ['categorical'];
}

/** Returns the type that the user or the file set, if the cells allow it, or else the inferred type. */
export function getColumnType(metadata: Metadata, column: number): ColumnType {
  const name = metadata.columns[column];
  const possibleTypes = getPossibleTypes(metadata, column);
  const declaredType = possibleTypes.find((type) => type === metadata.types?.[name]);
  const type = possibleTypes.at(-1)!;
  if (declaredType || type !== 'numeric') return declaredType ?? type;
  const isLabel = LABEL_HEADING.test(name.replace(/(?<=[a-z])(?=[A-Z])/g, ' '));
  return isLabel || getFilledCells(metadata, column).some((cell) => /^0\d+$/.test(cell))
    ? 'categorical'
    : type;
}

/** Maps each sample to its number in `column`. A date is its number of days since 1970-01-01. */
export function getNumericValues(metadata: Metadata, column: number): Map<string, number> {
  const cells = getFilledCells(metadata, column);
  const numbers = getColumnType(metadata, column) === 'date' ? parseDates(cells)[0] : parseNumbers(cells);
  return new Map(
    getFilledRows(metadata, column).flatMap(({ sample }, row) =>
      numbers[row] === undefined ? [] : [[sample, numbers[row]]],
    ),
  );
}

/** Maps each sample to its cells for export: numbers as numbers, and dates as ISO 8601 text. */
export function getTypedRows(metadata: Metadata): Map<string, (string | number)[]> {
  const formatters = metadata.columns.map((_, column) => {
    const type = getColumnType(metadata, column);
    const numbers = type === 'categorical' ? undefined : getNumericValues(metadata, column);
    return (sample: string) => {
      const value = numbers?.get(sample);
      if (value === undefined || type === 'numeric') return value;
      return new Date(Math.round(value * MILLISECONDS_PER_DAY))
        .toISOString()
        .replace(/(T00:00:00)?\.000Z/, '');
    };
  });
  return new Map(
    metadata.rows.map(({ sample, values }) => [
      sample,
      values.map((cell, column) => formatters[column](sample) ?? cell),
    ]),
  );
}
