/** Selects the reads that make up a table count. */
import { InputError } from '../contract/common/failure.ts';
import {
  HOST,
  UNCLASSIFIED,
  type ReadSelection,
  type ReadPage,
  type StudySettings,
} from '../contract/data/study.ts';
import { Reason } from '../contract/data/reason.ts';
import { truncateAtRank, isInClade, ROOT } from '../contract/data/taxonomy.ts';
import { getRecordId } from '../io/batch.ts';
import { readCalls } from '../classifier/stored-result.ts';
import { findExcludedClades, toCladeMask } from './exclusions.ts';
import { findStudyTaxon } from './find-taxon.ts';
import { CallView, requireClassifiedInfo, STOP_REASON_LABELS } from './sample-calls.ts';
import type { Study, StudySample } from './study.ts';

/** Without a host classifier, "host" is an ordinary name. */
const selectsHost = ({ samples }: Study, text: string) =>
  text.toLowerCase() === HOST && samples.some(({ result }) => result.info.hostClassifier);

/** Whether the selection includes the reads that a host classifier removed. "Every other read" does not. */
export function includesHostReads(study: Study, { taxon = '', select }: ReadSelection): boolean {
  return selectsHost(study, taxon) && select !== 'others';
}

/**
 * Returns a mask over the study's taxa: 1 if reads assigned to that taxon are selected. Excluded
 * clades are apart from their ancestors, as in the table.
 */
export function buildTaxonMask(study: Study, settings: ReadSelection & StudySettings): Uint8Array {
  const { taxon: text, select, rank } = settings;
  const { taxonomy } = study;
  if (text === undefined) throw new InputError('No taxon is selected. Give one with --taxon.');
  if (selectsHost(study, text))
    return new Uint8Array(taxonomy.parents.length).fill(Number(select === 'others'));
  const taxon = text.toLowerCase() === UNCLASSIFIED ? ROOT : findStudyTaxon(study, text);
  const isExcluded = toCladeMask(taxonomy, findExcludedClades(study, settings));
  const cut = truncateAtRank(taxonomy, rank);
  const isSelected = (assignedTaxon: number) => {
    if (taxon === undefined) return false;
    if (isExcluded[assignedTaxon] && !isExcluded[taxon]) return false;
    if (select !== 'exact' && taxon !== ROOT) return isInClade(taxonomy, assignedTaxon, taxon);
    // A row above the table's rank also contains the lineages that skip that rank.
    return assignedTaxon === taxon || (cut[assignedTaxon] === taxon && taxonomy.ranks[taxon] !== rank);
  };
  return Uint8Array.from(
    cut.keys(),
    (assignedTaxon) => +(isSelected(assignedTaxon) !== (select === 'others')),
  );
}

/** Returns up to `limit` selected records starting at `offset`, with the total selected count. */
export function readPage(
  study: Study,
  sample: StudySample,
  settings: ReadSelection & StudySettings,
  { offset, limit }: { offset: number; limit: number },
): ReadPage {
  const mateCount = requireClassifiedInfo(sample).paired ? 2 : 1;
  const taxonMask = buildTaxonMask(study, settings);
  const includesHost = includesHostReads(study, settings);
  const view = new CallView(sample, { confidence: settings.confidence });
  const getTaxonName = (taxon: number) => (taxon === ROOT ? '' : view.taxonomy.names[taxon]);
  const page: ReadPage = { reads: 0, records: 0, rows: [] };
  let firstRecord = 0;
  for (const block of readCalls(sample.result.directory)) {
    for (let record = 0; record < block.taxa.length; record++) {
      const taxon = view.getTaxon(block, record);
      const reads = block.sizes ? block.sizes[record] : 1;
      const isHost = block.reasons[record] === Reason.host;
      if (!reads || !(isHost ? includesHost : taxonMask[sample.studyTaxonIndices[taxon]])) continue;
      page.reads += reads;
      if (page.records++ < offset || page.rows.length === limit) continue;
      page.rows.push({
        record: firstRecord + record,
        id: getRecordId(block, record),
        reads,
        length: block.starts[(record + 1) * mateCount] - block.starts[record * mateCount],
        name: getTaxonName(taxon),
        confidence: view.getRankValue(block.confidence, record, taxon) / 100,
        prediction: getTaxonName(block.taxa[record]),
        stoppedBy: STOP_REASON_LABELS[view.getStopReason(block, record, taxon)],
      });
    }
    firstRecord += block.taxa.length;
  }
  return page;
}
