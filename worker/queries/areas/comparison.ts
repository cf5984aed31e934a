import { readComparison, readComparisonInfo, readSequenceDetail } from '../../comparison/store.ts';
import { comparisonQuery, sequenceQuery, summariesQuery } from '../../contract/queries/comparison.ts';
import { defineQueryHandler } from '../handler.ts';

export default [
  defineQueryHandler(comparisonQuery, ({ directory }) => readComparison(directory)),
  defineQueryHandler(summariesQuery, ({ directories }) => directories.map(readComparisonInfo)),
  defineQueryHandler(sequenceQuery, ({ directory, sequence }) => readSequenceDetail(directory, sequence)),
];
