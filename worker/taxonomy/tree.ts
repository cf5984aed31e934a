import { InputError } from '../contract/common/failure.ts';
import { ROOT, type Lineage, type Taxonomy } from '../contract/data/taxonomy.ts';
import { assertMemoryAvailable } from '../runtime/memory.ts';

export interface TaxonRow {
  parent: number;
  rank: string;
  name: string;
  taxid: number;
}

/**
 * Added to the taxids that Metamer assigns itself, so that no tool resolves one to an organism at NCBI, whose
 * taxids are below 10,000,000. The result still fits a signed 32-bit integer.
 */
const LOCAL_TAXID_OFFSET = 2_000_000_000;

/** The root keeps taxid 1. Format version 1 stored local taxids without the offset. */
export const toLocalTaxid = (taxid: number) =>
  taxid === 1 ? 1 : LOCAL_TAXID_OFFSET + (taxid % LOCAL_TAXID_OFFSET);

/** Rows must be in depth-first order, with the root first. */
export function createTaxonomyFromRows(rows: TaxonRow[], ncbi: boolean): Taxonomy {
  const parents = new Int32Array(rows.map((row) => row.parent));
  const depths = new Uint8Array(rows.length);
  const ends = parents.map((_, taxon) => taxon + 1);
  for (let taxon = 1; taxon < rows.length; taxon++) depths[taxon] = depths[parents[taxon]] + 1;
  for (let taxon = rows.length - 1; taxon > ROOT; taxon--) {
    ends[parents[taxon]] = Math.max(ends[parents[taxon]], ends[taxon]);
  }
  return {
    parents,
    ends,
    depths,
    taxids: new Int32Array(rows.map(({ taxid }) => (ncbi ? taxid : toLocalTaxid(taxid)))),
    ncbi,
    names: rows.map((row) => row.name),
    ranks: rows.map((row) => row.rank),
    rankOrder: orderRanks(rows),
    height: depths.reduce((maxDepth, depth) => Math.max(maxDepth, depth), 0),
  };
}

const CONVENTIONAL_RANK_ORDER = (
  'domain superkingdom realm kingdom subkingdom phylum subphylum class subclass order suborder family subfamily ' +
  'tribe genus subgenus species subspecies varietas forma serogroup serotype strain isolate'
).split(' ');

/**
 * Lineages may skip ranks, so depth alone does not order them: a rank follows all ranks that occur above it.
 * CONVENTIONAL_RANK_ORDER decides between ranks that never occur in one lineage.
 */
function orderRanks(rows: TaxonRow[]): string[] {
  const parentRanks = new Map<string, Set<string>>();
  for (const { parent, rank } of rows.slice(1)) {
    if (!parentRanks.has(rank)) parentRanks.set(rank, new Set());
    if (parent !== ROOT) parentRanks.get(rank)!.add(rows[parent].rank);
  }
  const order: string[] = [];
  const visitedRanks = new Set<string>();
  const visitRank = (rank: string) => {
    if (visitedRanks.has(rank)) return;
    visitedRanks.add(rank);
    parentRanks.get(rank)!.forEach(visitRank);
    order.push(rank);
  };
  const conventionalRanks = CONVENTIONAL_RANK_ORDER.filter((rank) => parentRanks.has(rank));
  let nextIndex = 0;
  for (const rank of parentRanks.keys())
    visitRank(conventionalRanks.includes(rank) ? conventionalRanks[nextIndex++] : rank);
  return order;
}

/** Memory per taxon in bytes: of a `TreeNode`, and of its row and arrays in the finished taxonomy. */
const [NODE_BYTES, ROW_BYTES] = [400, 150];

interface TreeNode {
  rank: string;
  name: string;
  taxid: number;
  insertionIndex: number;
  children: Map<string, TreeNode>;
}

/** Builds a tree from lineages. Taxon numbering is independent of insertion order. */
export class TreeBuilder {
  private readonly root: TreeNode = {
    rank: 'root',
    name: 'root',
    taxid: 1,
    insertionIndex: 0,
    children: new Map(),
  };
  private ncbi = false;
  size = 1;

  /** Returns an insertion index, which `finish` maps to the taxon. `taxids` are NCBI's, one per level. */
  add(lineage: Lineage, taxids?: number[]): number {
    this.ncbi ||= taxids !== undefined;
    let node = this.root;
    lineage.forEach(([rank, name], level) => {
      const taxid = taxids?.[level] ?? 0;
      const key = `${name}\0${rank}\0${taxid}`;
      let child = node.children.get(key);
      if (!child) {
        assertMemoryAvailable(NODE_BYTES, 'Building the taxonomy');
        child = { rank, name, taxid, insertionIndex: this.size++, children: new Map() };
        node.children.set(key, child);
      }
      node = child;
    });
    return node.insertionIndex;
  }

  finish(): { taxonomy: Taxonomy; taxonByInsertionIndex: Int32Array } {
    assertMemoryAvailable(ROW_BYTES * this.size, 'Building the taxonomy');
    const rows: TaxonRow[] = [];
    const taxonByInsertionIndex = new Int32Array(this.size);
    const visitNode = ({ rank, name, taxid, insertionIndex, children }: TreeNode, parent: number) => {
      const taxon = (taxonByInsertionIndex[insertionIndex] = rows.length);
      rows.push({ parent, rank, name, taxid: this.ncbi ? taxid : taxon + 1 });
      for (const key of [...children.keys()].sort()) visitNode(children.get(key)!, taxon);
    };
    visitNode(this.root, -1);
    return { taxonomy: createTaxonomyFromRows(rows, this.ncbi), taxonByInsertionIndex };
  }
}

export function buildTree(lineages: Lineage[]): { taxonomy: Taxonomy; taxa: Int32Array } {
  const builder = new TreeBuilder();
  const insertionIndices = lineages.map((lineage) => builder.add(lineage));
  const { taxonomy, taxonByInsertionIndex } = builder.finish();
  return {
    taxonomy,
    taxa: Int32Array.from(insertionIndices, (insertionIndex) => taxonByInsertionIndex[insertionIndex]),
  };
}

/** Resolves a rank name case-insensitively to its spelling in the taxonomy. */
export function findRank({ rankOrder }: Taxonomy, rank: string): string {
  const matchingRank = rankOrder.find((candidate) => candidate.toLowerCase() === rank.toLowerCase());
  if (matchingRank) return matchingRank;
  throw new InputError(`There is no rank "${rank}" here. The ranks are: ${rankOrder.join(', ')}.`);
}
