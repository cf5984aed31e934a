/** The table that methods/cometa/score/taxon-table.ts writes. */

export const ROOT: i32 = 0;
export const NONE: i32 = -1;

/** The fields of `Taxonomy` and `Groups` for one taxon. */
@unmanaged
export class Taxon {
  parent: i32;
  end: i32;
  depth: i32;
  slot: i32;
  enclosingGroup: i32;
  childLevel: i32;
  firstChild: i32;
  endChild: i32;
  /** The probability that it contains a random k-mer. */
  kmerDensity: f64;
}

let taxonTable: usize = 0;
export let taxonCount: i32 = 0;
/** The greatest depth. */
export let height: i32 = 0;

export function useTaxa(address: usize, count: i32, maxDepth: i32): void {
  taxonTable = address;
  taxonCount = count;
  height = maxDepth;
}

export function getTaxon(taxon: i32): Taxon {
  return changetype<Taxon>(taxonTable + offsetof<Taxon>() * taxon);
}

export function findCommonAncestor(ancestor: i32, taxon: i32): i32 {
  while (taxon < ancestor || taxon >= getTaxon(ancestor).end) ancestor = getTaxon(ancestor).parent;
  return ancestor;
}
