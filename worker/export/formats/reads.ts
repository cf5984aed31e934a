import { findTerminalEntries, type CometaBlock } from '../../methods/cometa/evidence/read-evidence.ts';
import { readResult } from '../../classifier/stored-result.ts';
import { hasTiedSpecies, listTiedSpecies } from '../../classifier/tied-species.ts';
import { PERCENT_BIN_COUNT } from '../../contract/data/result.ts';
import { formatLineage, ROOT, type Taxonomy } from '../../contract/data/taxonomy.ts';
import { CallView, requireClassifiedInfo, STOP_REASON_LABELS } from '../../study/sample-calls.ts';
import { ByteWriter, createEncodedTextCache, NEWLINE, TAB } from '../../io/byte-writer.ts';
import { escapeSpreadsheetText, formatTsv } from '../../io/delimited.ts';
import type { FileFormat } from '../format.ts';
import { createBlockReader } from '../read-blocks.ts';

const getConfidenceBytes = createEncodedTextCache(PERCENT_BIN_COUNT, (percent) => (percent / 100).toFixed(2));
const getStopReasonBytes = createEncodedTextCache(
  STOP_REASON_LABELS.length,
  (stop) => `\t${STOP_REASON_LABELS[stop]}`,
);

/** Formats all final groups of `record`, for runs in which CoMeta follows more than one group. */
function formatFinalGroups(taxonomy: Taxonomy, block: CometaBlock, record: number): string {
  const { lists } = block;
  if (!lists) return '';
  const finalOffsets = findTerminalEntries(block, record, taxonomy.parents);
  return escapeSpreadsheetText(
    finalOffsets.map((offset) => formatLineage(taxonomy, lists[offset])).join('|'),
  );
}

export default (function* writeReads(study, settings, context) {
  const infos = study.samples.map(requireClassifiedInfo);
  const hasMatchScores = infos.some((info) => info.classifier.method === 'cometa');
  const hasReadCounts = infos.some((info) => info.records !== info.reads);
  const hasMultipleGroups = infos.some(({ settings }) => settings.compareOnly || settings.ties === 'all');
  const hasSpecies = study.samples.some(
    ({ result }, index) =>
      infos[index].classifier.method === 'pcmer' && result.taxonomy.rankOrder.includes('species'),
  );
  const isMultiSample = infos.length > 1;
  const header = [
    'id',
    'lineage',
    'rank',
    'confidence',
    hasMatchScores && 'match_score',
    'length',
    'stopped_by',
  ];
  const optionalColumns = [
    hasReadCounts && 'reads',
    isMultiSample && 'sample',
    hasMultipleGroups && 'groups',
    hasSpecies && 'equally_good_species',
  ];
  yield formatTsv([[...header, ...optionalColumns].filter((name) => name !== false)]);

  const readBlocks = createBlockReader(study, context);
  const writer = new ByteWriter();
  for (const sample of study.samples) {
    const view = new CallView(sample, settings);
    const { taxonomy } = view;
    // Adding variants to a taxonomy renumbers it, and tied species keep their stored indices.
    const storedTaxonomy = sample.result.variantTaxa
      ? readResult(sample.result.directory).taxonomy
      : taxonomy;
    const mates = sample.result.info.paired ? 2 : 1;
    const sampleNameBytes = Buffer.from(`\t${escapeSpreadsheetText(sample.name)}`);
    const getTaxonBytes = createEncodedTextCache(taxonomy.names.length, (taxon) => {
      const rank = taxon === ROOT ? '' : taxonomy.ranks[taxon];
      return `\t${escapeSpreadsheetText(formatLineage(taxonomy, taxon))}\t${escapeSpreadsheetText(rank)}\t`;
    });
    for (const block of readBlocks<CometaBlock>(sample)) {
      const { confidence, scores, starts, sizes } = block;
      for (let record = 0; record < block.taxa.length; record++) {
        if (sizes?.[record] === 0) continue;
        const taxon = view.getTaxon(block, record);
        writer.writeId(block, record).writeBytes(getTaxonBytes(taxon));
        writer.writeBytes(getConfidenceBytes(view.getRankValue(confidence, record, taxon)));
        if (hasMatchScores) writer.writeByte(TAB);
        if (hasMatchScores && scores) writer.writeInteger(view.getRankValue(scores, record, taxon));
        writer.writeByte(TAB).writeInteger(starts[(record + 1) * mates] - starts[record * mates]);
        writer.writeBytes(getStopReasonBytes(view.getStopReason(block, record, taxon)));
        if (hasReadCounts) writer.writeByte(TAB).writeInteger(sizes ? sizes[record] : 1);
        if (isMultiSample) writer.writeBytes(sampleNameBytes);
        if (hasMultipleGroups)
          writer.writeByte(TAB).writeBytes(Buffer.from(formatFinalGroups(taxonomy, block, record)));
        if (hasSpecies) writer.writeByte(TAB);
        if (hasTiedSpecies(block, record))
          writer.writeBytes(
            Buffer.from(escapeSpreadsheetText(listTiedSpecies(storedTaxonomy, block, record).join('|'))),
          );
        writer.writeByte(NEWLINE);
      }
      yield writer.takeBytes();
    }
  }
} satisfies FileFormat);
