/** The species that a read matches equally well, where its region cannot separate them. */
import { ROOT, type Taxonomy } from '../contract/data/taxonomy.ts';
import { TIED_SPECIES_WIDTH, type Calls } from './calls.ts';

export const hasTiedSpecies = ({ tiedSpecies }: Pick<Calls, 'tiedSpecies'>, record: number): boolean =>
  Boolean(tiedSpecies?.[record * TIED_SPECIES_WIDTH]);

/** Returns the names of a record's tied species, followed by "…" if the list is incomplete. */
export function listTiedSpecies(
  { names }: Taxonomy,
  calls: Pick<Calls, 'tiedSpecies'>,
  record: number,
): string[] {
  const row =
    calls.tiedSpecies?.subarray(record * TIED_SPECIES_WIDTH, (record + 1) * TIED_SPECIES_WIDTH) ?? [];
  return Array.from(row)
    .filter((taxon) => taxon !== ROOT)
    .map((taxon, index) => (index < TIED_SPECIES_WIDTH - 1 ? names[taxon] : '…'));
}
