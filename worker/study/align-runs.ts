/** Finds the taxa that two runs on different references have in common. */
import { ROOT, truncateAtRank, type Taxonomy } from '../contract/data/taxonomy.ts';
import type { StudySample } from './study.ts';

interface RunAlignment {
  /** Per taxon: its lineage at the ranks that both runs have and below them, with `;` after each name. */
  keys: string[];
  /** Maps each taxon to the one taxon that stands for its key at the compared rank. */
  representatives: Int32Array;
}

/** `runs` are the two runs' samples on `taxonomy`. Returns why they cannot be compared, if they cannot. */
export function alignRuns(taxonomy: Taxonomy, runs: StudySample[][], rank: string): RunAlignment | string {
  const { parents, ranks, names, rankOrder } = taxonomy;
  const observedTaxa = runs.map((samples) => [
    ...new Set(samples.flatMap(({ histogram }) => [...histogram.taxa])),
  ]);
  const [firstRanks, secondRanks] = observedTaxa.map((taxa) => new Set(taxa.map((taxon) => ranks[taxon])));
  const lastCommonLevel = rankOrder.findLastIndex((name) => firstRanks.has(name) && secondRanks.has(name));
  const comparedRanks = new Set(
    rankOrder.filter(
      (name, level) => level > lastCommonLevel || (firstRanks.has(name) && secondRanks.has(name)),
    ),
  );
  const keys = [''];
  for (let taxon = 1; taxon < parents.length; taxon++)
    keys.push(keys[parents[taxon]] + (comparedRanks.has(ranks[taxon]) ? `${names[taxon]};` : ''));

  const [firstKeys, secondKeys] = observedTaxa.map(
    (taxa) => new Set(taxa.map((taxon) => keys[taxon]).filter(Boolean)),
  );
  const listRanks = (runRanks: Set<string>) => rankOrder.filter((name) => runRanks.has(name)).join(', ');
  if (firstKeys.size && secondKeys.size && firstKeys.isDisjointFrom(secondKeys))
    return `The runs cannot be compared: their references have no lineage in common. One has the ranks ${listRanks(firstRanks)}; the other has ${listRanks(secondRanks)}.`;
  const hasUnmatchedLowerRank = rankOrder
    .slice(rankOrder.indexOf(rank) + 1)
    .some((name) => secondRanks.has(name));
  if (firstRanks.has(rank) && !secondRanks.has(rank) && hasUnmatchedLowerRank)
    return `The runs cannot be compared at ${rank}: no rank of the other run (${listRanks(secondRanks)}) has its taxa. Choose another rank.`;

  const taxonByKey = new Map([['', ROOT]]);
  const representatives = truncateAtRank(taxonomy, rank).map((taxon) =>
    taxonByKey.getOrInsert(keys[taxon], taxon),
  );
  return { keys, representatives };
}
