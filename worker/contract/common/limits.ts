/** The largest input that Metamer reads. docs/inputs.md lists these for users. */
export const LIMITS = {
  /** The maximum length of one sequence, and so of one line of a sequence file. */
  bases: 500_000_000,
  headerBytes: 100_000,
  /** The maximum line length of a table, an accession map or an NCBI dump file. */
  lineBytes: 1_000_000,
  /** Tables are held in memory. NCBI's dump files and maps are streamed, and have no such limit. */
  tableBytes: 128 * 2 ** 20,
  tableRows: 3_000_000,
  tableCells: 20_000_000,
  /** Features times samples in a BIOM table, at 4 bytes each. */
  countCells: 100_000_000,
  /** The maximum uncompressed size of a workbook's sheets. */
  workbookBytes: 64 * 2 ** 20,
  referenceSequences: 3_000_000,
  taxonomyDepth: 64,
  taxa: 1_000_000,
  dumpNodes: 8_000_000,
  samples: 10_000,
  archiveMembers: 200_000,
  /**
   * The maximum compression ratio; real sequence files have 3 to 50. It applies after `expansionGrace`
   * decompressed bytes.
   */
  expansion: 200,
  expansionGrace: 256 * 2 ** 20,
} as const;
