/** Assigns a sample's records to the output files that they are saved in. */
import { findTerminalEntries, type CometaBlock } from '../methods/cometa/evidence/read-evidence.ts';
import { truncateAtRank, ROOT } from '../contract/data/taxonomy.ts';
import { Reason } from '../contract/data/reason.ts';
import { HOST } from '../contract/data/study.ts';
import { readCalls } from '../classifier/stored-result.ts';
import { CallView, requireClassifiedInfo } from '../study/sample-calls.ts';
import { buildTaxonMask, includesHostReads } from '../study/select-reads.ts';
import type { Study, StudySample } from '../study/study.ts';
import type { FormatSettings } from './format.ts';

export const EXCLUDED = -1;

export interface ReadGroups {
  names: string[];
  /** By record: an index into `names`, or `EXCLUDED`. */
  groups: Int32Array;
  /** The additional groups of records that CoMeta assigned to every tied group. */
  tied: Map<number, number[]>;
  /** Read count by record, if it came from a count table and is not in the sequence file. */
  copies?: Uint32Array;
}

/** `groupByTaxon` maps a taxon of the sample's taxonomy to its group index. */
function groupTaxa(study: Study, { result, studyTaxonIndices }: StudySample, settings: FormatSettings) {
  const { taxonomy } = result;
  if (settings.taxon === undefined) {
    const rank = settings.rank ?? taxonomy.rankOrder.at(-1);
    return {
      groupByTaxon: truncateAtRank(taxonomy, rank).map((taxon) =>
        taxonomy.ranks[taxon] === rank ? taxon : ROOT,
      ),
      hostGroup: taxonomy.names.length,
      names: [...taxonomy.names.with(ROOT, 'unassigned'), HOST],
    };
  }
  const isSelected = buildTaxonMask(study, settings);
  const name = settings.taxon.split(';').at(-1)!;
  return {
    groupByTaxon: studyTaxonIndices.map((taxon) => (isSelected[taxon] ? 0 : EXCLUDED)),
    hostGroup: includesHostReads(study, settings) ? 0 : EXCLUDED,
    names: [{ clade: name, exact: `only ${name}`, others: `not ${name}` }[settings.select]],
  };
}

export function groupReads(study: Study, sample: StudySample, settings: FormatSettings): ReadGroups {
  const { records, settings: runSettings } = requireClassifiedInfo(sample);
  const { names, groupByTaxon, hostGroup } = groupTaxa(study, sample, settings);
  const view = new CallView(sample, { confidence: settings.confidence });
  const followTies = runSettings.ties === 'all' && settings.taxon === undefined;
  const groups = new Int32Array(records);
  const tied = new Map<number, number[]>();
  const copies = runSettings.counts === undefined ? undefined : new Uint32Array(records);
  let recordIndex = 0;
  for (const block of readCalls<CometaBlock>(sample.result.directory)) {
    copies?.set(block.sizes ?? [], recordIndex);
    for (let record = 0; record < block.taxa.length; record++, recordIndex++) {
      const taxon = view.getTaxon(block, record);
      const group = block.reasons[record] === Reason.host ? hostGroup : groupByTaxon[taxon];
      groups[recordIndex] = block.sizes?.[record] === 0 ? EXCLUDED : group;
      if (!followTies || !block.lists || groups[recordIndex] === EXCLUDED || taxon !== block.taxa[record])
        continue;
      const finalOffsets = findTerminalEntries(block, record, view.taxonomy.parents).map(
        (offset) => groupByTaxon[block.lists![offset]],
      );
      const [firstGroup = ROOT, ...otherGroups] = new Set(finalOffsets.filter((group) => group !== ROOT));
      groups[recordIndex] = firstGroup;
      if (otherGroups.length) tied.set(recordIndex, otherGroups);
    }
  }
  return { names, groups, tied, copies };
}
