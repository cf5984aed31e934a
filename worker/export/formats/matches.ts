/**
 * The CoMeta paper's match and mismatch lists. A read with no k-mer of a group is in neither of that group's
 * lists.
 */
import { LIST_WORDS, Outcome } from '../../methods/cometa/score/calls.ts';
import { findTerminalEntries, type CometaBlock } from '../../methods/cometa/evidence/read-evidence.ts';
import { assertCometaResult } from '../../methods/cometa/index/stored.ts';
import { InputError } from '../../contract/common/failure.ts';
import { formatLineage, ROOT } from '../../contract/data/taxonomy.ts';
import { createFileNameAllocator } from '../../storage/file-names.ts';
import { ByteWriter, createEncodedTextCache, NEWLINE, TAB } from '../../io/byte-writer.ts';
import { escapeSpreadsheetText, formatTsv } from '../../io/delimited.ts';
import type { DirectoryFormat } from '../format.ts';
import { createBlockReader } from '../read-blocks.ts';

const COLUMNS = ['id', 'match_score', 'length'];

export default (function* writeMatches(study, { rank }, context) {
  const readBlocks = createBlockReader(study, context);
  const getFileName = createFileNameAllocator();
  for (const sample of study.samples) {
    assertCometaResult(sample.result);
    const { taxonomy, info } = sample.result;
    const { names, ranks, parents } = taxonomy;
    const mates = info.paired ? 2 : 1;
    const getLineageBytes = createEncodedTextCache(
      names.length,
      (taxon) => `\t${escapeSpreadsheetText(formatLineage(taxonomy, taxon))}\n`,
    );
    const assignmentsFile = `${getFileName(sample.name)}.assigned.tsv`;
    yield [assignmentsFile, formatTsv([[...COLUMNS, 'lineage']])];
    const fileStems: string[] = [];
    const startedLists = new Set<number>();
    for (const block of readBlocks<CometaBlock>(sample)) {
      const { lists, listStarts, starts } = block;
      if (!lists || !listStarts) {
        throw new InputError(
          `${sample.name} has no match lists. Classify it by the paper’s rule (--rule paper) to keep them.`,
        );
      }
      const assignments = new ByteWriter();
      /** Keyed by 2 x group, plus 1 for the match list. */
      const writers = new Map<number, ByteWriter>();
      for (let record = 0; record < block.taxa.length; record++) {
        if (block.sizes?.[record] === 0) continue;
        const length = starts[(record + 1) * mates] - starts[record * mates];
        const writeScoreColumns = (writer: ByteWriter, score: number) =>
          writer
            .writeId(block, record)
            .writeByte(TAB)
            .writeInteger(score)
            .writeByte(TAB)
            .writeInteger(length);
        for (let offset = listStarts[record]; offset < listStarts[record + 1]; offset += LIST_WORDS) {
          if (rank && ranks[lists[offset]] !== rank) continue;
          const listKey = 2 * lists[offset] + (lists[offset + 2] & Outcome.matched);
          if (!writers.has(listKey)) writers.set(listKey, new ByteWriter());
          writeScoreColumns(writers.get(listKey)!, lists[offset + 1]).writeByte(NEWLINE);
        }
        const finalOffsets = findTerminalEntries(block, record, parents);
        for (const offset of finalOffsets)
          writeScoreColumns(assignments, lists[offset + 1]).writeBytes(getLineageBytes(lists[offset]));
        if (finalOffsets.length === 0) writeScoreColumns(assignments, 0).writeBytes(getLineageBytes(ROOT));
      }
      yield [assignmentsFile, assignments.takeBytes()];
      for (const [listKey, writer] of writers) {
        const group = listKey >> 1;
        fileStems[group] ??= getFileName(
          `${sample.name}.${ranks[group]}.${names[group]}`.replaceAll(' ', '_'),
        );
        const file = `${fileStems[group]}.${listKey & 1 ? 'match' : 'mismatch'}.tsv`;
        if (!startedLists.has(listKey)) yield [file, formatTsv([COLUMNS])];
        startedLists.add(listKey);
        yield [file, writer.takeBytes()];
      }
    }
  }
} satisfies DirectoryFormat);
