import { ROOT } from '../../contract/data/taxonomy.ts';
import { CallView, requireClassifiedInfo } from '../../study/sample-calls.ts';
import { ByteWriter, TAB } from '../../io/byte-writer.ts';
import type { FileFormat } from '../format.ts';
import { createBlockReader } from '../read-blocks.ts';

const [CLASSIFIED, UNCLASSIFIED, BAR] = Buffer.from('CU|');
/** Kraken's empty k-mer hit list. Neither method assigns a taxon to each k-mer. */
const NO_HITS = Buffer.from('\t0:0\n');

export default (function* writeKraken(study, settings, context) {
  const [sample] = study.samples;
  const { paired, records, reads } = requireClassifiedInfo(sample);
  if (records !== reads) context.warn(`${sample.name} is dereplicated: each line is a sequence, not a read.`);
  const view = new CallView(sample, settings);
  const writer = new ByteWriter();
  for (const block of createBlockReader(study, context)(sample)) {
    const { ids, idStarts, starts, sizes } = block;
    for (let record = 0; record < block.taxa.length; record++) {
      if (sizes?.[record] === 0) continue;
      const taxon = view.getTaxon(block, record);
      const firstSequence = paired ? 2 * record : record;
      writer.writeByte(taxon === ROOT ? UNCLASSIFIED : CLASSIFIED).writeByte(TAB);
      writer.writeBytes(ids, idStarts[record], idStarts[record + 1]).writeByte(TAB);
      writer
        .writeInteger(taxon === ROOT ? 0 : study.taxonomy.taxids[sample.studyTaxonIndices[taxon]])
        .writeByte(TAB);
      writer.writeInteger(starts[firstSequence + 1] - starts[firstSequence]);
      if (paired) writer.writeByte(BAR).writeInteger(starts[firstSequence + 2] - starts[firstSequence + 1]);
      writer.writeBytes(NO_HITS);
    }
    yield writer.takeBytes();
  }
} satisfies FileFormat);
