/** Detects from file content whether inputs are reads or a reference, and which files contain labels. */
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../contract/common/failure.ts';
import type { InspectParams } from '../contract/jobs/inspect.ts';
import type { ReferenceParams } from '../contract/data/reference.ts';
import { isArchive } from '../io/archive.ts';
import { isSequenceFile } from '../io/paths.ts';
import { readTextHead } from '../io/source.ts';
import { createHeaderParser } from '../taxonomy/header-dialects.ts';
import { listDownload } from '../taxonomy/reference-files.ts';

/** RDP, RefSeq and GenBank accessions. No sequencer uses these patterns for read ids. */
const ACCESSION = /^(S\d{9}|[A-Z]{2}_[A-Z]{0,6}\d{6,}(\.\d+)?|[A-Z]{1,2}\d{5,8}\.\d+)$/;

/** Returns '' for an unreadable file. The next reader of the file reports the error. */
async function readHeadOrEmpty(file: string): Promise<string> {
  try {
    return (await readTextHead(file)).text.trimStart();
  } catch (error) {
    if (error instanceof InputError) return '';
    throw error;
  }
}

const containsNcbiDump = (directory: string) =>
  readdirSync(directory).some((name) => name.startsWith('nodes.dmp'));

/** The next reader of a corrupt archive, or of a directory without text sequence files, reports the error. */
const listDownloadOrEmpty = (path: string) =>
  listDownload(path).catch(() => ({ sequences: [], bundled: [] }));

async function containsSequences(path: string): Promise<boolean> {
  if (statSync(path).isDirectory()) return !containsNcbiDump(path);
  if (isArchive(path)) return (await listDownloadOrEmpty(path)).sequences.length > 0;
  return isSequenceFile(path) || /^[>@][^\t,]*[\r\n]/.test(await readHeadOrEmpty(path));
}

/**
 * Tests for headers that contain labels, or that are bare accessions, as in a reference with a label table.
 */
function hasReferenceHeaders(fastaText: string): boolean {
  const headers = Array.from(fastaText.matchAll(/^>(.*)[\r\n]/gm), ([, header]) => header.trim());
  const parseHeader = createHeaderParser();
  return (
    headers.some((header) => parseHeader(header).label) ||
    (headers.length > 0 && headers.every((header) => ACCESSION.test(header)))
  );
}

/**
 * Finds the taxonomy in a directory that contains both sequences and their taxonomy, as downloads often do.
 */
function findAdjacentTaxonomy(directory: string): string[] {
  if (!statSync(directory).isDirectory()) return [];
  if (containsNcbiDump(directory)) return [directory];
  const files = readdirSync(directory).filter((name) =>
    /^(?!\.).*(taxonomy.*\.(tsv|txt|csv|xlsx)|\.tax)(\.gz)?$/i.test(name),
  );
  return files.length === 1 ? [join(directory, files[0])] : [];
}

/** Returns the parameters for `openReference`, or undefined if the files are reads. */
export async function detectReference(params: InspectParams): Promise<ReferenceParams | undefined> {
  const { files, as, ranks, labelBy, skipUnlabelled } = params;
  if (as === 'reads' || params.sampleSheet) return;
  let reference: string[] = [];
  for (const path of files) if (await containsSequences(path)) reference.push(path);
  if (reference.length === 0) reference = files;
  const taxonomy = [...params.taxonomy, ...files.filter((path) => !reference.includes(path))];
  if (!as && !ranks && !labelBy && !skipUnlabelled && params.taxonomy.length === 0) {
    const downloads = await Array.fromAsync(reference, listDownloadOrEmpty);
    const sequenceFiles = downloads.flatMap(({ sequences }) => sequences);
    const hasTaxonomy = taxonomy.length > 0 || downloads.some(({ bundled }) => bundled.length);
    if (sequenceFiles.length === 0) return;
    const [firstText, lastText] = [
      await readHeadOrEmpty(sequenceFiles[0]),
      await readHeadOrEmpty(sequenceFiles.at(-1)!),
    ];
    const isFasta = firstText.startsWith('>') && lastText.startsWith('>');
    if (!isFasta || (!hasTaxonomy && !hasReferenceHeaders(firstText))) return;
  }
  return {
    reference,
    taxonomy: taxonomy.length ? taxonomy : reference.flatMap(findAdjacentTaxonomy),
    ranks,
    labelBy,
    skipUnlabelled,
  };
}
