import { InputError } from '../../../contract/common/failure.ts';
import { sum } from '../../../contract/common/numbers.ts';
import { truncateAtRank, ROOT, type Taxonomy } from '../../../contract/data/taxonomy.ts';
import { findRank } from '../../../taxonomy/tree.ts';

export const NONE = -1;

/**
 * The taxa that a descent compares reads with. Each has a slot, and the children of a group have the slots
 * [firstChild, endChild). The root's children are the groups of the first rank, at level 0.
 */
export interface Groups {
  /** Indexed by slot: the group's taxon. */
  taxa: Int32Array;
  /** By taxon: its slot, or NONE outside the ranks of the descent. */
  slots: Int32Array;
  /** By taxon: the deepest group that contains it, or the root. */
  enclosingGroups: Int32Array;
  /** By taxon: its parent group. */
  parentGroups: Int32Array;
  /** By taxon: the level of its children. */
  childLevels: Uint8Array;
  firstChild: Int32Array;
  endChild: Int32Array;
  levelCount: number;
}

/** A lineage that lacks `fromRank` joins at its first rank below it; one that lacks `toRank` ends above it. */
export function buildGroups(taxonomy: Taxonomy, fromRank?: string, toRank?: string): Groups {
  const { parents, ranks, rankOrder } = taxonomy;
  const [from, to] = [fromRank, toRank].map((rank) => rank && findRank(taxonomy, rank));
  if (from && to && rankOrder.indexOf(from) > rankOrder.indexOf(to)) {
    throw new InputError(`--from-rank (${from}) must not be below --to-rank (${to}).`);
  }
  const [cutAtStart, cutAtEnd] = [truncateAtRank(taxonomy, from), truncateAtRank(taxonomy, to)];

  const allocateTaxonArray = () => new Int32Array(parents.length);
  const [enclosingGroups, parentGroups, firstChild, endChild] = [
    allocateTaxonArray(),
    allocateTaxonArray(),
    allocateTaxonArray(),
    allocateTaxonArray(),
  ];
  const childLevels = new Uint8Array(parents.length);
  const childCounts = allocateTaxonArray();
  for (let taxon = 1; taxon < parents.length; taxon++) {
    const enclosingGroup = enclosingGroups[parents[taxon]];
    const isAtOrBelowStart = !from || ranks[taxon] === from || cutAtStart[taxon] !== taxon;
    enclosingGroups[taxon] = isAtOrBelowStart && cutAtEnd[taxon] === taxon ? taxon : enclosingGroup;
    if (enclosingGroups[taxon] !== taxon) continue;
    parentGroups[taxon] = enclosingGroup;
    childLevels[taxon] = childLevels[enclosingGroup] + 1;
    childCounts[enclosingGroup]++;
  }

  const slots = allocateTaxonArray().fill(NONE);
  const taxa = new Int32Array(sum(childCounts));
  for (let taxon = ROOT, nextSlot = 0; taxon < parents.length; nextSlot += childCounts[taxon++]) {
    firstChild[taxon] = endChild[taxon] = nextSlot;
    if (taxon !== ROOT && enclosingGroups[taxon] === taxon)
      taxa[(slots[taxon] = endChild[parentGroups[taxon]]++)] = taxon;
  }
  const levelCount = childLevels.reduce((maxLevel, level) => Math.max(maxLevel, level), 1);
  return { taxa, slots, enclosingGroups, parentGroups, childLevels, firstChild, endChild, levelCount };
}
