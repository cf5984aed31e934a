import { computeSpanOffsets } from '../../methods/cometa/score/calls.ts';
import { countCoveredBases, type CometaBlock } from '../../methods/cometa/evidence/read-evidence.ts';
import { assertCometaResult } from '../../methods/cometa/index/stored.ts';
import { formatLineage } from '../../contract/data/taxonomy.ts';
import { ByteWriter, createEncodedTextCache, NEWLINE, TAB } from '../../io/byte-writer.ts';
import { escapeSpreadsheetText, formatTsv } from '../../io/delimited.ts';
import type { FileFormat } from '../format.ts';
import { createBlockReader } from '../read-blocks.ts';

const HEADER = 'id best_guess match_score matched_bases runner_up runner_up_score runner_up_bases';
const [RANGE_SEPARATOR, LIST_SEPARATOR] = [Buffer.from('..'), Buffer.from(',')];

/** Positions are 1-based and inclusive, as in `1..80,105..150`. */
export default (function* writeReadEvidence(study, _settings, context) {
  const [sample] = study.samples;
  const { taxonomy } = sample.result;
  assertCometaResult(sample.result);
  const getLineageBytes = createEncodedTextCache(
    taxonomy.names.length,
    (taxon) => `\t${escapeSpreadsheetText(formatLineage(taxonomy, taxon))}\t`,
  );
  yield formatTsv([HEADER.split(' ')]);
  const writer = new ByteWriter();
  for (const block of createBlockReader(study, context)<CometaBlock>(sample)) {
    const offsets = computeSpanOffsets(block);
    const writeMatch = (taxon: number, start: number, end: number) => {
      writer
        .writeBytes(getLineageBytes(taxon))
        .writeInteger(countCoveredBases(block, start, end))
        .writeByte(TAB);
      for (let offset = start; offset < end; offset += 2) {
        if (offset > start) writer.writeBytes(LIST_SEPARATOR);
        writer
          .writeInteger(block.spans[offset] + 1)
          .writeBytes(RANGE_SEPARATOR)
          .writeInteger(block.spans[offset + 1]);
      }
    };
    for (let record = 0; record < block.taxa.length; record++) {
      if (block.sizes?.[record] === 0) continue;
      writer.writeId(block, record);
      writeMatch((block.unrevisedTaxa ?? block.taxa)[record], offsets[2 * record], offsets[2 * record + 1]);
      writeMatch(block.runnerUps[record], offsets[2 * record + 1], offsets[2 * record + 2]);
      writer.writeByte(NEWLINE);
    }
    yield writer.takeBytes();
  }
} satisfies FileFormat);
