/** Finds records whose sequence contradicts their label, by comparing each with its nearest neighbours. */
import { createBatch } from '../../worker/io/batch.ts';
import { allocateIndex } from '../../worker/methods/pcmer/feature-index.ts';
import { allocateScratch, NeighbourSearch } from '../../worker/methods/pcmer/search.ts';
import { Heap } from '../../worker/runtime/heap.ts';
import type { Rank } from './ncbi-taxonomy.ts';
import type { StarterRecord } from './sources.ts';

/**
 * A label is contradicted at a rank if two records of other taxa are within `maxDistance`, and are both nearer
 * by `margin` than every other record of its own taxon.
 */
const LIMITS: { rank: Rank; maxDistance: number; margin: number }[] = [
  { rank: 'phylum', maxDistance: 0.15, margin: 0.03 },
  { rank: 'class', maxDistance: 0.1, margin: 0.03 },
  { rank: 'order', maxDistance: 0.08, margin: 0.03 },
  { rank: 'family', maxDistance: 0.06, margin: 0.02 },
  { rank: 'genus', maxDistance: 0.03, margin: 0.01 },
];
/** An unreviewed record that is this distant from all others is more likely an artefact than a 16S gene. */
const MAX_NEAREST_DISTANCE = 0.2;

function createSearch(records: StarterRecord[]): NeighbourSearch {
  const heap = new Heap();
  const { bases, starts } = createBatch(
    records.map((record) => Buffer.from(record.bases.replace(/[^ACGT]/g, 'N'))),
    records.map(({ id }) => id),
  );
  const library = {
    bases: heap.allocate(Uint8Array, bases.length),
    starts,
    taxa: Int32Array.from(records.keys()),
  };
  library.bases.set(bases);
  const index = allocateIndex(library, { k: 16, featureCount: 32_768 }, heap);
  const search = new NeighbourSearch(index, allocateScratch(heap, index));
  for (let tile = 0; tile < index.tileCount; tile++) search.fillTile(tile);
  return search;
}

/** Returns the cause for each record that must be dropped. */
export function findContradictions(records: StarterRecord[]): Map<StarterRecord, string> {
  const search = createSearch(records);
  const membersByRank = LIMITS.map(({ rank }) => Map.groupBy(records, ({ lineage }) => lineage[rank]));
  const causes = new Map<StarterRecord, string>();
  records.forEach((record, index) => {
    const reads = createBatch([Buffer.from(record.bases)], [record.id]);
    search.rankCandidates(reads, 0, 1, [[index]]);
    const neighbours = search
      .findNeighbours(reads, 0)
      .neighbours.map(({ sequence, distance }) => ({ ...records[sequence], distance }));
    const isUnreviewed = record.source === 'named' || record.source === 'uncultured';
    if (isUnreviewed && !(neighbours[0]?.distance <= MAX_NEAREST_DISTANCE))
      causes.set(record, 'no similar record');
    LIMITS.forEach(({ rank, maxDistance, margin }, level) => {
      const name = record.lineage[rank];
      if (!name || causes.has(record) || membersByRank[level].get(name)!.length === 1) return;
      // A gold record's genus is trusted, and it is never outvoted by records that are not gold.
      if (record.source === 'gold' && rank === 'genus') return;
      const member = neighbours.find(({ lineage }) => lineage[rank] === name);
      const outsider = neighbours
        .filter(
          ({ lineage, source }) =>
            lineage[rank] && lineage[rank] !== name && (record.source !== 'gold' || source === 'gold'),
        )
        .at(1);
      if (
        outsider &&
        outsider.distance <= maxDistance &&
        outsider.distance + margin < (member?.distance ?? 1)
      )
        causes.set(record, `its nearest records are of the ${rank} ${outsider.lineage[rank]}`);
    });
  });
  return causes;
}
