/** The tables, sequences and tree of a study, with an R script that loads them as one phyloseq object. */
import { formatNewick, toPortableNames } from '../../comparison/tree.ts';
import { InputError } from '../../contract/common/failure.ts';
import { createNameAllocator } from '../../contract/common/names.ts';
import { getColumnType, getTypedRows } from '../../contract/data/metadata-types.ts';
import type { Metadata } from '../../contract/data/metadata.ts';
import { formatLineage, getLineage } from '../../contract/data/taxonomy.ts';
import { VARIANT_RANK } from '../../contract/data/variants.ts';
import { formatRawTsvLine } from '../../io/delimited.ts';
import { getVariantTree } from '../../study/feature-table.ts';
import { resolveRankStudy } from '../../study/variants.ts';
import { buildExportedDiversityTable } from '../diversity-table.ts';
import type { DirectoryFormat } from '../format.ts';

const ROWS_PER_CHUNK = 256;

function formatLoadScript(metadata: Metadata, hasSequences: boolean): string {
  const classes = metadata.columns.map((_, column) =>
    getColumnType(metadata, column) === 'numeric' ? '"numeric"' : '"character"',
  );
  const sequenceParts = ',\n  ape::read.tree("tree.nwk"),\n  Biostrings::readDNAStringSet("variants.fasta")';
  return `# In R, source("<this directory>/load.R", chdir = TRUE) defines the phyloseq object ps.
library(phyloseq)
read_table <- function(file, ...) {
  read.delim(file, row.names = 1, quote = "", na.strings = "", check.names = FALSE, encoding = "UTF-8", ...)
}
ps <- phyloseq(
  otu_table(as.matrix(read_table("counts.tsv", colClasses = c(id = "character"))), taxa_are_rows = TRUE),
  tax_table(as.matrix(read_table("taxonomy.tsv", colClasses = "character"))),
  sample_data(read_table("metadata.tsv", colClasses = c(${['"character"', ...classes, '"logical"'].join(', ')})))${hasSequences ? sequenceParts : ''}
)
`;
}

export default (function* writePhyloseq(study, settings) {
  const { rank, rows, samples, sequences } = buildExportedDiversityTable(study, settings);
  if (rows.length === 0) throw new InputError('The selected samples have no classified read to export.');
  const { taxonomy } = resolveRankStudy(study, { ...settings, rank });
  const names = rows.map(({ label, lineage }) =>
    rank === VARIANT_RANK ? lineage.split(';').at(-1)! : label,
  );
  const makeUnique = createNameAllocator();
  const ids = toPortableNames(names.map((name) => makeUnique(name)));

  yield ['counts.tsv', formatRawTsvLine('id', ...samples.map(({ name }) => name))];
  for (let first = 0; first < rows.length; first += ROWS_PER_CHUNK) {
    const chunk = rows.slice(first, first + ROWS_PER_CHUNK);
    yield [
      'counts.tsv',
      chunk.map(({ counts }, row) => `${ids[first + row]}\t${counts.join('\t')}\n`).join(''),
    ];
  }

  const ranks = taxonomy.rankOrder.slice(0, taxonomy.rankOrder.indexOf(rank) + 1);
  const taxonByLineage = new Map(taxonomy.names.map((_, taxon) => [formatLineage(taxonomy, taxon), taxon]));
  const lineageLines = rows.map(({ lineage }, row) => {
    const nameByRank = new Map(getLineage(taxonomy, taxonByLineage.get(lineage)!));
    return formatRawTsvLine(ids[row], ...ranks.map((name) => nameByRank.get(name) ?? ''));
  });
  yield ['taxonomy.tsv', formatRawTsvLine('id', ...ranks) + lineageLines.join('')];

  const { sampleData } = settings;
  const values = getTypedRows(sampleData);
  const sampleLines = samples.map(({ name, control }) =>
    formatRawTsvLine(
      name,
      ...(values.get(name) ?? sampleData.columns.map(() => '')),
      control ? 'TRUE' : 'FALSE',
    ),
  );
  yield [
    'metadata.tsv',
    formatRawTsvLine('sample_id', ...sampleData.columns, 'negative_control') + sampleLines.join(''),
  ];

  if (sequences) {
    const { tree, leafRows } = getVariantTree(sequences);
    yield [
      'tree.nwk',
      formatNewick(
        tree,
        leafRows.map((row) => ids[row]),
      ),
    ];
    yield ['variants.fasta', sequences.map((sequence, row) => `>${ids[row]}\n${sequence}\n`).join('')];
  }
  yield ['load.R', formatLoadScript(sampleData, sequences !== undefined)];
} satisfies DirectoryFormat);
