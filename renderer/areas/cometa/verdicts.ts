import type { SpeciesVerdict } from '../../../worker/contract/data/profile.ts';

/** Whether the page of `taxon` shows `verdict`: it is the species, or a related organism's reads stop at it. */
export const isVerdictOnTaxon = (verdict: SpeciesVerdict, taxon: number) =>
  verdict.taxon === taxon || (verdict.status === 'related' && verdict.supportedTaxon === taxon);
