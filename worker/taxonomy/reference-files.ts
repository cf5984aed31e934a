/** Lists the sequence and taxonomy files of a reference, including those in directories and archives. */
import { statSync } from 'node:fs';
import { basename, dirname, relative, resolve } from 'node:path';
import { InputError } from '../contract/common/failure.ts';
import type { ReferenceParams } from '../contract/data/reference.ts';
import { isArchive, listArchive } from '../io/archive.ts';
import { hasSequenceExtension, isSequenceFile, listFiles } from '../io/paths.ts';

/** File names selected from a directory or archive. NCBI's dump also has a readme and other unused files. */
const TAXONOMY_FILE_NAME =
  /^(nodes|names|merged)\.dmp|accession2taxid|^gi_taxid|\.(map|tsv|csv|tax|xlsx)(\.gz)?$|tax.*\.txt(\.gz)?$|data_report\.jsonl$/i;
/** Files that label the sequences in the same archive. */
const BUNDLED_TAXONOMY_NAME = /^(nodes|names|merged)\.dmp$|(taxonomy.*\.(tsv|txt|csv)|\.tax)(\.gz)?$/i;
const DATASETS_REPORT_NAME = /^(assembly_)?data_report\.jsonl$/;
/** NCBI's extracts of a genome's genes, which duplicate the genome next to them. */
const GENE_EXTRACT_NAME = /(^|_)(cds|rna)(_from_genomic)?\.fna(\.gz)?$/;

const isTaxonomyFile = (file: string) => TAXONOMY_FILE_NAME.test(basename(file)) && !file.endsWith('.md5');
const isDatasetsReport = (file: string) => DATASETS_REPORT_NAME.test(basename(file));

function removeGeneExtracts(files: string[]): string[] {
  const isExtract = (file: string) => GENE_EXTRACT_NAME.test(basename(file));
  const genomeDirectories = new Set(files.filter((file) => !isExtract(file)).map(dirname));
  return files.filter((file) => !isExtract(file) || !genomeDirectories.has(dirname(file)));
}

/**
 * Returns the data files of an archive. A UNITE release holds the same sequences at several clustering
 * thresholds, with and without flanks; of those, this returns the trimmed "dynamic" set that UNITE recommends.
 */
async function listDataMembers(archive: string): Promise<string[]> {
  const paths = (await listArchive(archive))
    .map(({ path }) => path)
    .filter((path) => !/[\\/]provenance[\\/]/.test(relative(archive, path)));
  const recommended = paths.filter((path) => /^sh_.*_dynamic(?!.*_dev\.)/.test(basename(path)));
  return recommended.length ? recommended : paths;
}

/** Returns the sequence files at `path`, and the taxonomy files that were downloaded with them. */
export async function listDownload(path: string): Promise<{ sequences: string[]; bundled: string[] }> {
  if (statSync(path).isDirectory()) {
    const files = listFiles([path], (file) => isDatasetsReport(file) || isSequenceFile(file));
    const sequences = files.filter((file) => !isDatasetsReport(file));
    return { sequences: removeGeneExtracts(sequences), bundled: files.filter(isDatasetsReport) };
  }
  if (!statSync(path).isFile() || !isArchive(path)) return { sequences: [path], bundled: [] };
  const members = await listDataMembers(path);
  return {
    sequences: removeGeneExtracts(members.filter(hasSequenceExtension)),
    bundled: members.filter((file) => isDatasetsReport(file) || BUNDLED_TAXONOMY_NAME.test(basename(file))),
  };
}

async function listTaxonomyFilesAt(path: string): Promise<string[]> {
  if (!statSync(path).isFile() || !isArchive(path))
    return listFiles([path], isTaxonomyFile, 'label table and no NCBI dump');
  const members = (await listDataMembers(path)).filter(isTaxonomyFile);
  if (members.length) return members;
  throw new InputError('this archive contains no label table and no NCBI dump.', { file: path });
}

export async function listTaxonomyFiles(paths: string[]): Promise<string[]> {
  return [...new Set((await Array.fromAsync(paths, (path) => listTaxonomyFilesAt(resolve(path)))).flat())];
}

/** `bundled`: taxonomy files found with the sequences, which apply unless the user gave a label table. */
export async function listReferenceFiles({
  reference,
  taxonomy,
}: Pick<ReferenceParams, 'reference' | 'taxonomy'>) {
  const downloads = [];
  for (const path of reference.map((inputPath) => resolve(inputPath))) {
    const download = await listDownload(path);
    if (download.sequences.length === 0)
      throw new InputError('this contains no FASTA or FASTQ files.', { file: path });
    downloads.push(download);
  }
  return {
    sequences: [...new Set(downloads.flatMap(({ sequences }) => sequences))],
    taxonomy: await listTaxonomyFiles(taxonomy),
    bundled: [...new Set(downloads.flatMap(({ bundled }) => bundled))],
  };
}
