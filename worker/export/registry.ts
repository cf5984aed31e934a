import type { DirectoryFormatName, FormatName } from '../contract/jobs/export.ts';
import type { DirectoryFormat, FileFormat } from './format.ts';

type Registry<Name extends string, Writer> = Record<Name, () => Promise<{ default: Writer }>>;

export const FILE_WRITERS: Registry<Exclude<FormatName, DirectoryFormatName>, FileFormat> = {
  biom: () => import('./formats/biom.ts'),
  bracken: () => import('./formats/bracken.ts'),
  cami: () => import('./formats/cami.ts'),
  differential: () => import('./formats/differential.ts'),
  distances: () => import('./formats/distances.ts'),
  diversity: () => import('./formats/diversity.ts'),
  evidence: () => import('./formats/evidence.ts'),
  'group-tests': () => import('./formats/group-tests.ts'),
  kraken: () => import('./formats/kraken.ts'),
  'kraken-report': () => import('./formats/kraken-report.ts'),
  krona: () => import('./formats/krona.ts'),
  mpa: () => import('./formats/mpa.ts'),
  profile: () => import('./formats/profile.ts'),
  qiime2: () => import('./formats/qiime2.ts'),
  'read-evidence': () => import('./formats/read-evidence.ts'),
  reads: () => import('./formats/reads.ts'),
  report: () => import('./formats/report.ts'),
  table: () => import('./formats/table.ts'),
  xlsx: () => import('./formats/xlsx.ts'),
};

export const DIRECTORY_WRITERS: Registry<DirectoryFormatName, DirectoryFormat> = {
  matches: () => import('./formats/matches.ts'),
  phyloseq: () => import('./formats/phyloseq.ts'),
  sequences: () => import('./formats/sequences.ts'),
  taxdump: () => import('./formats/taxdump.ts'),
};
