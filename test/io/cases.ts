/** Conformance cases from ../shared. The list is empty if that directory is absent. */
import { existsSync, readFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';

interface ConformanceCase {
  name: string;
  files: string[];
  ranks?: string[];
  records?: { id: string | null; sequence: string; mate?: string; lineage?: string[][] }[];
  /** Substrings that the error message must contain. */
  errorPhrases?: string[];
}

export const CASES_DIRECTORY = resolve(import.meta.dirname, '../../../shared/cases');

const ERROR_PHRASES: Record<string, string> = {
  empty_file: 'no sequences',
  not_sequences: 'neither FASTA nor FASTQ',
  truncated_gzip: 'gzip data ends early',
  corrupt_gzip: 'fails its checksum',
  truncated_record: 'ends in the middle',
  quality_length: 'different lengths',
  bad_character: 'not a base',
  protein: 'looks like protein',
  pair_count: 'different numbers of reads',
  pair_order: 'different name',
  missing_label: 'has no taxonomy',
  conflicting_label: 'two different lineages',
  unknown_taxid: 'not in the taxonomy',
};

interface CaseManifestEntry extends Pick<ConformanceCase, 'name' | 'files' | 'ranks'> {
  expect: string;
  refuse?: { cause: string; record?: number; id?: string };
}

function readCases(): ConformanceCase[] {
  const { cases, expectations } = JSON.parse(readFileSync(join(CASES_DIRECTORY, 'expected.json'), 'utf8'));
  // The manifest expects an archive to be refused, but archives are read; test/taxonomy covers them.
  return (cases as CaseManifestEntry[])
    .filter(({ refuse }) => refuse?.cause !== 'archive')
    .map(({ name, files, ranks, expect, refuse }) => ({
      name,
      files: files.map((file) => join(CASES_DIRECTORY, file)),
      ranks,
      records: expectations[expect],
      errorPhrases:
        refuse &&
        [
          ERROR_PHRASES[refuse.cause] ?? refuse.cause,
          basename(files[0]),
          refuse.record ? `record ${refuse.record}` : '',
          refuse.id ?? '',
        ].filter(Boolean),
    }));
}

export const CASES = existsSync(CASES_DIRECTORY) ? readCases() : [];
