/** Reads a table of counts by feature (ASV or OTU) and sample, in any usual layout. */
import { InputError } from '../contract/common/failure.ts';
import { findBiomTable, MAX_COUNT, readBiom, type CountMatrix } from './biom.ts';
import { readRows, type Row } from './rows.ts';
import type { SourceOptions } from './source.ts';
import { hasRowNumbers, parseTable, SAMPLE_HEADING, type Table } from './table.ts';

const FEATURE_HEADING = /^#?\s*(z?otu|asv|feature|variant|(representative_)?seq(uence)?)([ _.-]?id)?$/i;
const TOTAL_HEADING =
  /^((grand|row|col(umn)?)[ _.-]?)?(totals?|sums?)([ _.-]?(reads|counts?|abundance))?:?$|^(gesamt|summe)$/i;
/** Annotations that other programs write beside the samples. */
const ANNOTATION_HEADING =
  /^(size|(seq(uence)?[ _.-]?)?len(gth)?( ?\(?bp\)?)?|abundance|amplicon|cloud|spread|quality|chimera|(ncbi[ _]?)?tax[ _]?id|taxon(omy)?|consensus ?lineage|confidence|bootstrap|p?ident(ity)?|e-?value|mean|average|prevalence|seq(uence)?|domain|kingdom|phylum|class|order|family|genus|species|remarks?|notes?|comments?|description|label|numOtus)$/i;
const ROW_NUMBER_HEADING = /^(|#|x|no\.?|nr\.?|row|index|number|\.\.\.1|unnamed: 0)$/i;
/** With fewer rows, a sample could equal the sum of the others by chance. */
const MIN_ROWS_TO_INFER_TOTAL = 10;

/** BIOM writes 12.0, and R 1e+05. */
const PLAIN_COUNT = /^(\d+([.,]00?)?|\d([.,]\d+)?e\+?\d+|\d+\.0{4,})?$/i;
const GROUPED_COUNT = /^[1-9]\d{0,2}([,.'’\s])\d{3}(\1\d{3})*$/;

const hasNumbers = (cells: string[]) => cells.some((cell) => /^[+-]?[\d.,][\d.,'’\se+]*$/i.test(cell));

/** Returns a parser that gives NaN for a cell that is not a count, or is ambiguous among `columns`. */
function createCountParser(columns: string[][]): (cell: string) => number {
  const hasCell = (pattern: RegExp) => columns.some((cells) => cells.some((cell) => pattern.test(cell)));
  // 1.000 may be one or a thousand, but 1.200 is a count only if the point separates thousands.
  const hasPointGroups = hasCell(/^\d+\.(?!000$)\d{3}/);
  const hasFixedDecimals = !hasCell(/^(?!\d+[.,]000$)./) && hasCell(/^(0|\d{4,})[.,]/);
  return (cell) => {
    if (hasFixedDecimals) return parseInt(cell || '0');
    if (PLAIN_COUNT.test(cell)) return Number(cell.replace(',', '.'));
    const separator = GROUPED_COUNT.exec(cell)?.[1];
    return separator && (separator !== '.' || hasPointGroups) ? Number(cell.replaceAll(separator, '')) : NaN;
  };
}

/** Expands mothur's compressed count table, whose cells are `groupNumber,count` for non-zero counts only. */
function expandMothurTable(file: string, [, groupRow, header, ...body]: Row[]): Table {
  const groups = (groupRow?.cells ?? []).filter(Boolean).map((cell) => /^#?(\d+),(.+)$/.exec(cell));
  if (!header || groups.includes(null))
    throw new InputError('expected the numbered list of groups.', { file, line: 2 });
  const columnByNumber = new Map(groups.map((group, index) => [group![1], index + 1]));
  const rows = body.map(({ cells: [id, , ...entries], line }) => {
    const cells = [id, ...groups.map(() => '0')];
    for (const entry of entries.filter(Boolean)) {
      const [, groupNumber, count] = /^(\d+),(\d+)$/.exec(entry) ?? [];
      const column = columnByNumber.get(groupNumber);
      if (!column) throw new InputError(`"${entry}" is not a group number and a count.`, { file, line });
      cells[column] = count;
    }
    return cells;
  });
  return {
    file,
    columns: [header.cells[0], ...groups.map((group) => group![2])],
    rows,
    lines: body.map(({ line }) => line),
  };
}

const getColumn = ({ rows }: Table, column: number) => rows.map((row) => row[column]);

function transpose(table: Table, isFeature: (id: string) => boolean): Table {
  const { file, columns } = table;
  const labelColumns = [...columns.keys()].filter((column) => !isFeature(columns[column]));
  const nameColumn =
    labelColumns.find((column) => SAMPLE_HEADING.test(columns[column]) || /^group$/i.test(columns[column])) ??
    labelColumns.find(
      (column) => !hasRowNumbers(getColumn(table, column)) && column < columns.findIndex(isFeature),
    ) ??
    labelColumns[0];
  if (nameColumn === undefined)
    throw new InputError('the count table has no column of sample names.', { file });
  const isRowNumber = (column: number) =>
    ROW_NUMBER_HEADING.test(columns[column]) && hasRowNumbers(getColumn(table, column));
  const rows = [...columns.keys()]
    .filter((column) => column !== nameColumn && !isRowNumber(column))
    .map((column) => [columns[column], ...getColumn(table, column)]);
  return { file, columns: ['', ...getColumn(table, nameColumn)], rows, lines: [] };
}

/** Returns the table with one row per feature, and the index of its id column. */
function orientTable(table: Table, isFeature: (id: string) => boolean): [Table, idColumn: number] {
  const { file, columns } = table;
  const score = (ids: string[]) => {
    const matchCount = new Set(ids.filter(isFeature)).size;
    return matchCount && matchCount + matchCount / ids.filter((id) => !TOTAL_HEADING.test(id)).length;
  };
  const scores = columns.map((_, column) => score(getColumn(table, column)));
  const headerScore = score(columns.slice(1));
  const headedColumn = columns.findIndex((name, column) => scores[column] && FEATURE_HEADING.test(name));
  if (headedColumn >= 0) return [table, headedColumn];
  const bestScore = scores.reduce((best, other) => Math.max(best, other), 0);
  if (!bestScore && !headerScore)
    throw new InputError('no id in the count table’s columns or header matches a sequence.', { file });
  const hasSampleHeading = columns
    .slice(0, 2)
    .some((name) => SAMPLE_HEADING.test(name) || /^group$/i.test(name));
  if (headerScore > bestScore || (headerScore && hasSampleHeading)) return [transpose(table, isFeature), 0];
  const idColumn = scores.findLastIndex(
    (value, column) => value === bestScore && /^#?id$/i.test(columns[column]),
  );
  if (idColumn < 0 && headerScore === bestScore) {
    throw new InputError(
      'both the header and a column name the sequences, so rows and columns are ambiguous. Head the first column "sample" or "ASV".',
      { file },
    );
  }
  return [table, idColumn < 0 ? scores.indexOf(bestScore) : idColumn];
}

function findInferredTotal(samples: CountMatrix['samples']): CountMatrix['samples'][number] | undefined {
  const totals = new Float64Array(samples[0].counts.length);
  for (const { counts } of samples) counts.forEach((count, row) => (totals[row] += count));
  const isLikely = (name: string) => totals.length >= MIN_ROWS_TO_INFER_TOTAL || /total|sum|all/i.test(name);
  if (samples.filter(({ counts }) => counts.some(Boolean)).length < 3) return;
  return samples.find(
    ({ name, counts }) => isLikely(name) && counts.every((count, row) => 2 * count === totals[row]),
  );
}

function parseCounts(
  rawTable: Table,
  isFeature: (id: string) => boolean,
  warn: (message: string) => void,
): CountMatrix {
  const [table, idColumn] = orientTable(rawTable, isFeature);
  const { file, columns, rows, lines } = table;
  const isAnnotation = (name: string, cells: string[]) =>
    TOTAL_HEADING.test(name) || ANNOTATION_HEADING.test(name) || (cells.some(Boolean) && !hasNumbers(cells));
  const omittedNames: string[] = [];
  const featureRows = [...rows.keys()].filter((row) => {
    const [id, cells] = [rows[row][idColumn], rows[row].toSpliced(idColumn, 1)];
    if (isFeature(id)) return true;
    const label = id || rows[row][0];
    if (!isAnnotation(label, cells) && cells.some(Boolean))
      throw new InputError('no sequence has this id.', { file, line: lines[row], id: id.slice(0, 40) });
    omittedNames.push(label);
  });
  const sampleColumns = columns.flatMap((name, column) => {
    const cells = featureRows.map((row) => rows[row][column]);
    if (column === idColumn || (ROW_NUMBER_HEADING.test(name) && hasRowNumbers(cells))) return [];
    if (!isAnnotation(name, cells) && (name || cells.some(Boolean))) return { name, cells };
    omittedNames.push(name);
    return [];
  });
  if (sampleColumns.length === 0) throw new InputError('the count table has no sample columns.', { file });
  const parseCount = createCountParser(sampleColumns.map(({ cells }) => cells));
  const samples = sampleColumns.map(({ name, cells }) => ({
    name,
    counts: Uint32Array.from(cells, (cell, index) => {
      const count = parseCount(cell);
      if (Number.isInteger(count) && count <= MAX_COUNT) return count;
      const location = { file, line: lines[featureRows[index]] };
      throw new InputError(
        `"${cell}", for ${name}, is not a whole number of reads below a billion.`,
        location,
      );
    }),
  }));
  const total = findInferredTotal(samples);
  if (total) omittedNames.push(total.name);
  if (omittedNames.some(Boolean))
    warn(
      `Left out of the count table, as totals or annotations: ${omittedNames.filter(Boolean).join(', ')}.`,
    );
  return {
    featureIds: featureRows.map((row) => rows[row][idColumn]),
    samples: samples.filter((sample) => sample !== total),
  };
}

/** `isFeature` tests whether an id names one of the sequences, which tells features from samples. */
export async function readCountMatrix(
  file: string,
  isFeature: (id: string) => boolean,
  options: SourceOptions & { warn(message: string): void },
): Promise<CountMatrix> {
  const biomFile = await findBiomTable(file);
  if (biomFile) return readBiom(biomFile, options);
  const rows = await readRows(file, options);
  const isCompressed = rows[0].cells[0].startsWith('#Compressed Format');
  return parseCounts(
    isCompressed ? expandMothurTable(file, rows) : parseTable(file, rows),
    isFeature,
    options.warn,
  );
}
