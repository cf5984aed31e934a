/** Sorts dropped paths by what they hold. */
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../contract/common/failure.ts';
import { inspectSchema } from '../contract/jobs/inspect.ts';
import type { AnalysisPlan } from '../contract/jobs/plan-analysis.ts';
import { PACKED_CLASSIFIER_EXTENSION } from '../contract/jobs/transfer-classifier.ts';
import { isHidden, isSequenceFile } from '../io/paths.ts';
import { containsDatabase } from '../storage/documents.ts';
import { detectReference } from './detect-reference.ts';
import { findSamples } from '../io/samples.ts';

/** A larger table is a reference's labels, a log or a per-read summary. */
const MAX_METADATA_BYTES = 5e6;
const FASTA_NAME = /\.(fasta|fa|fas|fna|ffn|fsa|align)(\.gz)?$/i;
const RAW_READS_NAME = /\.(fastq|fq|bam)(\.\w+)?$/i;
const TABLE_NAME = /\.(tsv|csv|txt|tab|xlsx|metadata|design|tax|taxonomy|map|dmp)(\.gz)?$/i;
/** Sequencers and pipelines write these, with a row for each sample. */
const INSTRUMENT_TABLE_NAME =
  /sample_?sheet|md5|checksum|summary|stats|report|manifest|fastq_list|barcode_alignment/i;

export interface SortedInputs extends Pick<AnalysisPlan, 'readPaths' | 'classifier'> {
  referencePaths: string[];
  /** Dropped paths without sequences, which may hold metadata or a reference's labels. */
  tables: string[];
}

const isDirectory = (path: string) => statSync(path).isDirectory();

/** Resolves to the error if it is about the input. The step that needs that input reports it. */
export const catchInputError = <Result>(promise: Promise<Result>) =>
  promise.catch((error: unknown) => {
    if (error instanceof InputError) return error;
    throw error;
  });

async function detectContent(path: string, isReference: boolean) {
  if (isDirectory(path)) {
    if (containsDatabase(path, 'classifier')) return 'classifier';
  } else if (path.endsWith(PACKED_CLASSIFIER_EXTENSION)) return 'classifier';
  else if (isReference) return 'reference';
  else if (RAW_READS_NAME.test(path)) return 'reads';
  else if (TABLE_NAME.test(path) && !isSequenceFile(path)) return 'table';
  const reference =
    isReference || (await catchInputError(detectReference(inspectSchema.parse({ files: [path] }))));
  if (reference && !(reference instanceof InputError)) return 'reference';
  const discovery = await catchInputError(findSamples([path]));
  if (discovery instanceof InputError) return 'table';
  const files = discovery.samples.flatMap(({ lanes }) => lanes.flat());
  return files.length && files.every((file) => FASTA_NAME.test(file)) ? 'fasta' : 'reads';
}

/** `chosenReferences` are those of `paths` that the user chose as a reference. */
export async function sortInputs(paths: string[], chosenReferences: string[]): Promise<SortedInputs> {
  const contents = await Array.fromAsync(paths, (path) =>
    detectContent(path, chosenReferences.includes(path)),
  );
  // Unlabelled FASTA that was dropped beside other reads is a reference, with its labels in a table.
  const fastaRole = contents.includes('reads') ? 'reference' : 'reads';
  const selectPaths = (role: string) =>
    paths.filter((_, index) => (contents[index] === 'fasta' ? fastaRole : contents[index]) === role);
  const path = selectPaths('classifier').at(-1);
  return {
    readPaths: selectPaths('reads'),
    referencePaths: selectPaths('reference'),
    tables: selectPaths('table'),
    classifier: path === undefined ? undefined : { path, isPacked: !isDirectory(path) },
  };
}

export function isSmallFile(path: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats !== undefined && stats.isFile() && stats.size <= MAX_METADATA_BYTES;
}

/** Returns the small tables at the top of each directory in `paths`. */
export function listAdjacentTables(paths: string[]): string[] {
  return paths.filter(isDirectory).flatMap((directory) =>
    readdirSync(directory)
      .filter((name) => TABLE_NAME.test(name) && !isHidden(name) && !INSTRUMENT_TABLE_NAME.test(name))
      .map((name) => join(directory, name))
      .filter((path) => isSmallFile(path) && !isSequenceFile(path)),
  );
}
