/** Streams an XLSX workbook. The workbook libraries keep every cell in memory, which a large study exceeds. */
import { constants, deflateRawSync } from 'node:zlib';
import { Zip, type ZipInputFile } from 'fflate';
import { InputError } from '../contract/common/failure.ts';
import { formatCount } from '../contract/common/format.ts';
import { releaseArrays } from '../runtime/memory.ts';
import { computeCrc32 } from './checksum.ts';
import { toSingleLine } from './delimited.ts';

type Value = string | number | null | undefined;

/** The first row is the header. It is bold, and stays visible with the first column. */
export interface Sheet {
  name: string;
  rows: Iterable<Value[]>;
}

/** Excel's limits. */
const [MAX_ROWS, MAX_COLUMNS] = [1_048_576, 16_384];
/** A zip file without the Zip64 extension has 32-bit sizes. */
const MAX_PART_BYTES = 2 ** 32 - 1;
const CHUNK_LENGTH = 1 << 16;
/** A fixed date, so that a rerun gives the same bytes. Zip dates are in local time. */
const MODIFICATION_TIME = new Date(2000, 0);

const XML_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
const SCHEMAS = 'http://schemas.openxmlformats.org';
const MAIN_NAMESPACE = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
const RELATIONSHIPS = `${SCHEMAS}/officeDocument/2006/relationships`;
const CONTENT_TYPE = 'application/vnd.openxmlformats-officedocument.spreadsheetml';

const STYLES =
  `<styleSheet ${MAIN_NAMESPACE}><fonts count="2"><font><sz val="12"/><name val="Calibri"/></font>` +
  '<font><b/><sz val="12"/><name val="Calibri"/></font></fonts><fills count="2"><fill><patternFill patternType="none"/></fill>' +
  '<fill><patternFill patternType="gray125"/></fill></fills><borders count="1"><border/></borders>' +
  '<cellStyleXfs count="1"><xf/></cellStyleXfs><cellXfs count="2"><xf xfId="0"/><xf xfId="0" fontId="1" applyFont="1"/></cellXfs></styleSheet>';

/** Spreadsheets decode `_x0041_`, so its underscore is escaped. XML has no control characters. */
const escapeText = (text: string) =>
  toSingleLine(text)
    .replace(/_(?=x[\da-f]{4}_)/gi, '_x005F_')
    .replace(/[\p{Cc}\uFFFE\uFFFF]/gu, '')
    .replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

const formatColumnName = (column: number): string =>
  (column < 26 ? '' : formatColumnName(Math.floor(column / 26) - 1)) +
  String.fromCharCode(65 + (column % 26));

function formatRelationships(targets: [type: string, path: string][]): string {
  const entries = targets.map(
    ([type, path], index) =>
      `<Relationship Id="rId${index + 1}" Type="${RELATIONSHIPS}/${type}" Target="${path}"/>`,
  );
  return `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${entries.join('')}</Relationships>`;
}

function createSizeError(sheetName: string, limit: string): InputError {
  return new InputError(
    `Sheet "${sheetName}" exceeds the XLSX limit of ${limit}. Export a table (--format table).`,
  );
}

/** Each cell has a type, so text is never evaluated as a formula. */
function* generateSheetXml({ name, rows }: Sheet): Generator<string> {
  const cellPrefixes: string[] = [];
  let rowNumber = 0;
  let xml =
    `<worksheet ${MAIN_NAMESPACE}><sheetViews><sheetView workbookViewId="0">` +
    '<pane xSplit="1" ySplit="1" topLeftCell="B2" activePane="bottomRight" state="frozen"/></sheetView></sheetViews>' +
    `<cols><col min="1" max="1" width="36" customWidth="1"/><col min="2" max="${MAX_COLUMNS}" width="14" customWidth="1"/></cols><sheetData>`;
  for (const row of rows) {
    if (++rowNumber > MAX_ROWS) throw createSizeError(name, `${formatCount(MAX_ROWS)} rows`);
    if (row.length > MAX_COLUMNS) throw createSizeError(name, `${formatCount(MAX_COLUMNS)} columns`);
    const attributes = `${rowNumber}"${rowNumber === 1 ? ' s="1"' : ''}`;
    const zeroSuffix = `${attributes}><v>0</v></c>`;
    xml += `<row r="${rowNumber}">`;
    for (let column = 0; column < row.length; column++) {
      const value = row[column];
      const prefix = (cellPrefixes[column] ??= `<c r="${formatColumnName(column)}`);
      if (value === 0) xml += prefix + zeroSuffix;
      else if (Number.isFinite(value)) xml += `${prefix}${attributes}><v>${value}</v></c>`;
      else if (value && typeof value === 'string')
        xml += `${prefix}${attributes} t="inlineStr"><is><t xml:space="preserve">${escapeText(value)}</t></is></c>`;
    }
    xml += '</row>';
    if (xml.length < CHUNK_LENGTH) continue;
    yield xml;
    xml = '';
  }
  yield `${xml}</sheetData></worksheet>`;
}

function listParts(sheets: Sheet[]): [path: string, xml: Iterable<string>][] {
  const paths = sheets.map((_, index) => `worksheets/sheet${index + 1}.xml`);
  const contentTypes = [
    ['workbook.xml', 'sheet.main'],
    ['styles.xml', 'styles'],
    ...paths.map((path) => [path, 'worksheet']),
  ]
    .map(([path, type]) => `<Override PartName="/xl/${path}" ContentType="${CONTENT_TYPE}.${type}+xml"/>`)
    .join('');
  const sheetList = sheets
    .map(
      ({ name }, index) =>
        `<sheet name="${escapeText(name)}" sheetId="${index + 1}" r:id="rId${index + 1}"/>`,
    )
    .join('');
  return [
    [
      '[Content_Types].xml',
      [
        `<Types xmlns="${SCHEMAS}/package/2006/content-types"><Default Extension="xml" ContentType="application/xml"/>`,
        `<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>${contentTypes}</Types>`,
      ],
    ],
    ['_rels/.rels', [formatRelationships([['officeDocument', 'xl/workbook.xml']])]],
    [
      'xl/workbook.xml',
      [`<workbook ${MAIN_NAMESPACE} xmlns:r="${RELATIONSHIPS}"><sheets>${sheetList}</sheets></workbook>`],
    ],
    [
      'xl/_rels/workbook.xml.rels',
      [
        formatRelationships([
          ...paths.map((path): [string, string] => ['worksheet', path]),
          ['styles', 'styles.xml'],
        ]),
      ],
    ],
    ['xl/styles.xml', [STYLES]],
    ...sheets.map((sheet, index): [string, Iterable<string>] => [
      `xl/${paths[index]}`,
      generateSheetXml(sheet),
    ]),
  ];
}

/** Yields the bytes of a workbook. Memory use does not depend on the number of rows. */
export function* writeWorkbook(sheets: Sheet[]): Generator<Uint8Array> {
  const output: Uint8Array[] = [];
  const zip = new Zip((error, chunk) => {
    if (error) throw error;
    output.push(chunk);
  });
  for (const [filename, chunks] of listParts(sheets)) {
    const part: ZipInputFile = { filename, size: 0, crc: 0, compression: 8, mtime: MODIFICATION_TIME };
    zip.add(part);
    // Flushed deflate streams can be concatenated, and zlib is several times as fast as fflate's compressor.
    const appendText = (text: string, isLast: boolean) => {
      const bytes = new TextEncoder().encode(text);
      part.crc = computeCrc32(bytes, part.crc);
      if ((part.size += bytes.length) > MAX_PART_BYTES) throw createSizeError(filename, '4 GB');
      const finishFlush = isLast ? constants.Z_FINISH : constants.Z_SYNC_FLUSH;
      part.ondata!(null, deflateRawSync(bytes, { level: 2, finishFlush }), isLast);
      releaseArrays(bytes);
    };
    appendText(XML_DECLARATION, false);
    for (const chunk of chunks) {
      appendText(chunk, false);
      yield* output.splice(0);
    }
    appendText('', true);
  }
  zip.end();
  yield* output;
}
