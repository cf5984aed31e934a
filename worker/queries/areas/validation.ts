import {
  breakdownQuery,
  confusedReadsQuery,
  MAX_LISTED_READS,
  validationQuery,
} from '../../contract/queries/validation.ts';
import { readBreakdown, readConfusedReads, readValidation } from '../../evaluation/store.ts';
import { containsDatabase } from '../../storage/documents.ts';
import { defineQueryHandler } from '../handler.ts';

export default [
  defineQueryHandler(validationQuery, ({ directory }) =>
    containsDatabase(directory, 'validation') ? readValidation(directory) : undefined,
  ),
  defineQueryHandler(breakdownQuery, ({ directory, run }) => readBreakdown(directory, run)),
  defineQueryHandler(confusedReadsQuery, ({ directory, run, ...pair }) =>
    readConfusedReads(directory, run, pair, MAX_LISTED_READS),
  ),
];
