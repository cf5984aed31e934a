/** The bundled reference, which makes Metamer usable offline without a download. */
export const STARTER = {
  /** Relative to the package root; see `resolvePackagePath`. The headers contain the lineages. */
  file: 'resources/starter/gold-16s.fasta.gz',
  name: 'Starter 16S',
  description:
    '10,800 small-subunit rRNA genes of bacteria, archaea, chloroplasts and mitochondria, most of them named to ' +
    'species. Phylum names are current; lower ranks follow NCBI’s taxonomy of 2013, and uncultured groups are ' +
    'sparse. For publication, use a current SILVA, GTDB or RDP release.',
  credit:
    'The “gold” 16S set of the Broad Institute’s Microbiome Utilities (BSD-3-Clause), with sequences and taxonomy from NCBI.',
} as const;
