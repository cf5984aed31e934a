import { TIED_SPECIES_WIDTH } from '../classifier/calls.ts';
import { readCalls, readResult } from '../classifier/stored-result.ts';
import { hasTiedSpecies, listTiedSpecies } from '../classifier/tied-species.ts';
import type { TiedSpeciesGroup } from '../contract/queries/tied-species.ts';

/** Returns each set of equally good species in the results, with the most reads first. */
export function countTiedSpecies(directories: string[]): TiedSpeciesGroup[] {
  const groups = new Map<string, TiedSpeciesGroup>();
  for (const directory of directories) {
    const { taxonomy } = readResult(directory);
    for (const block of readCalls(directory, ['taxa', 'tiedSpecies', 'sizes'])) {
      // Most reads repeat an earlier set, whose names need not be listed again.
      const groupsByTaxa = new Map<string, TiedSpeciesGroup>();
      for (let record = 0; record < block.taxa.length; record++) {
        const readCount = block.sizes?.[record] ?? 1;
        if (!readCount || !hasTiedSpecies(block, record)) continue;
        const key = block
          .tiedSpecies!.subarray(record * TIED_SPECIES_WIDTH, (record + 1) * TIED_SPECIES_WIDTH)
          .join();
        groupsByTaxa.getOrInsertComputed(key, () => {
          const species = listTiedSpecies(taxonomy, block, record);
          return groups.getOrInsert(species.join('\n'), { species, readCount: 0 });
        }).readCount += readCount;
      }
    }
  }
  return [...groups.values()].sort((a, b) => b.readCount - a.readCount);
}
