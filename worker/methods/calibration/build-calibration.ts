import { formatCount } from '../../contract/common/format.ts';
import { REPORT_CARD } from '../../contract/data/report-card.ts';
import { isInClade, ROOT } from '../../contract/data/taxonomy.ts';
import type { JobContext } from '../../runtime/context.ts';
import type { Documents } from '../../storage/documents.ts';
import { MIN_LONG_READ_LENGTH, type Calibration, type Evidence } from './calibration.ts';
import { fitCalibration, concatenateEvidence } from './fit.ts';
import { buildReportCard } from './report-card.ts';
import { type SequenceLabels, type ReadOrigin } from './calibration-reads.ts';

/**
 * Leave-one-out recall of non-singleton taxa falls below this when each sequence of a taxon is a different
 * gene.
 */
const MIN_LEAVE_ONE_OUT_RECALL = 0.1;

/**
 * Whether each taxon has one copy of several genes, such as viral segments. A held-out sequence is then
 * nearest to another taxon.
 */
function hasSeveralGenesPerTaxon(
  { taxonomy, taxa }: SequenceLabels,
  calibrationReads: ReadOrigin[],
  predictions: Int32Array,
): boolean {
  const checkIndices = [...calibrationReads.keys()].filter(
    (index) => calibrationReads[index].kind === 'check',
  );
  const nonSingletons = checkIndices.filter(
    (index) => calibrationReads[index].knownTaxon === taxa[calibrationReads[index].source],
  );
  const recalled = nonSingletons.filter((index) =>
    isInClade(taxonomy, predictions[index], calibrationReads[index].knownTaxon),
  );
  return (
    2 * nonSingletons.length > checkIndices.length &&
    recalled.length < MIN_LEAVE_ONE_OUT_RECALL * nonSingletons.length
  );
}

/**
 * Fits the calibration and builds the report card, or returns the reason that this is impossible.
 * `evidenceParts` holds the evidence for `calibrationReads`, in order.
 */
export function buildCalibration(
  labelled: SequenceLabels,
  calibrationReads: ReadOrigin[],
  evidenceParts: Evidence[],
  threshold: number,
  context: JobContext,
): { calibration: Calibration; documents: Documents } | { skipReason: string } {
  const evidence = concatenateEvidence(evidenceParts, labelled.taxonomy.height);
  const predictions = evidence.taxa.filter((_, index) => calibrationReads[index].kind === 'check');
  if (2 * predictions.filter((prediction) => prediction !== ROOT).length < predictions.length)
    return { skipReason: 'most of the reference’s sequences are unrelated to all the others' };
  if (hasSeveralGenesPerTaxon(labelled, calibrationReads, evidence.taxa))
    return { skipReason: 'the sequences of one taxon are no more alike than those of different taxa' };
  const calibration = fitCalibration(labelled, calibrationReads, evidence, threshold);
  const unresolvedRanks = labelled.taxonomy.rankOrder.filter(
    (_, index) => calibration[index]?.maxShortReadPercent,
  );
  if (unresolvedRanks.length) {
    context.warn(
      `With this reference, reads under ${formatCount(MIN_LONG_READ_LENGTH)} bases do not identify a ${unresolvedRanks.join(' or ')} with ` +
        '95% precision, even by an exact match. Their confidence at that rank stays below the default threshold.',
    );
  }
  const card = buildReportCard(labelled, calibrationReads, evidence, calibration, threshold);
  return { calibration, documents: { [REPORT_CARD]: card } };
}
