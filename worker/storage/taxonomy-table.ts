/**
 * The `taxa` table of a SQLite file. A partial table has rows for some taxa only. The depth and rank of every
 * taxon are then stored in the header, compressed, so that taxa keep the numbers that they have in the classifier.
 */
import { crc32 } from 'node:zlib';
import type Database from 'better-sqlite3';
import * as z from 'zod';
import { ROOT, type Taxonomy } from '../contract/data/taxonomy.ts';
import { createTaxonomyFromRows, toLocalTaxid, type TaxonRow } from '../taxonomy/tree.ts';
import { createCorruptFileError } from './format.ts';
import { packArrays, unpackArrays } from './packed-arrays.ts';

export const taxonomyHeaderSchema = z.object({
  ncbi: z.boolean(),
  crc: z.number(),
  /** Only for a partial table. `arrays` is a packed `Shape` in base64. */
  shape: z.object({ ranks: z.array(z.string()), arrays: z.string() }).optional(),
});
type TaxonomyHeader = z.output<typeof taxonomyHeaderSchema>;

/** By taxon. `isStored` is 1 if the taxon has a row. */
type Shape = { depths: Uint8Array; rankIndices: Uint32Array; isStored: Uint8Array };

/** Taxonomies in which some taxa have no name or taxid. */
const partialTaxonomies = new WeakSet<Taxonomy>();

function readRows(database: Database.Database): TaxonRow[] {
  // better-sqlite3 makes arrays several times as fast as objects.
  return database
    .prepare<[], [number, string, string, number]>(
      'SELECT parent, rank, name, taxid FROM taxa ORDER BY taxon',
    )
    .raw()
    .all()
    .map(([parent, rank, name, taxid]) => ({ parent, rank, name, taxid }));
}

function indexRanks({ ranks }: Taxonomy) {
  const indexByRank = new Map<string, number>();
  const rankIndices = Uint32Array.from(ranks, (rank) => indexByRank.getOrInsert(rank, indexByRank.size));
  return { ranks: [...indexByRank.keys()], rankIndices };
}

/** The samples of a run share one taxonomy. */
const rankIndexCache = new WeakMap<Taxonomy, ReturnType<typeof indexRanks>>();

function encodeShape(taxonomy: Taxonomy, isStored: Uint8Array): TaxonomyHeader['shape'] {
  const { depths } = taxonomy;
  const { ranks, rankIndices } = rankIndexCache.getOrInsertComputed(taxonomy, indexRanks);
  const packed = packArrays({ depths, rankIndices, isStored } satisfies Shape, depths.length);
  return { ranks, arrays: Buffer.from(packed).toString('base64') };
}

/** Writes the taxa flagged in `isUsed` and their ancestors. The default is all taxa. */
export function writeTaxaTable(
  database: Database.Database,
  taxonomy: Taxonomy,
  isUsed?: Uint8Array,
): TaxonomyHeader {
  const { parents, ranks, names, taxids, ncbi } = taxonomy;
  const isStored = isUsed?.with(ROOT, 1);
  for (let taxon = parents.length - 1; isStored && taxon > ROOT; taxon--)
    isStored[parents[taxon]] |= isStored[taxon];
  const insert = database.prepare('INSERT INTO taxa VALUES (?, ?, ?, ?, ?)');
  const rows: TaxonRow[] = [];
  for (let taxon = ROOT; taxon < parents.length; taxon++) {
    if (isStored && !isStored[taxon]) continue;
    // The fields are in the order of `readRows`. SQLite cannot store a lone surrogate.
    const row = {
      parent: parents[taxon],
      rank: ranks[taxon].toWellFormed(),
      name: names[taxon].toWellFormed(),
      taxid: taxids[taxon],
    };
    insert.run(taxon, row.parent, row.rank, row.name, row.taxid);
    rows.push(row);
  }
  const crc = crc32(JSON.stringify(rows));
  return { ncbi, crc, shape: isStored?.includes(0) ? encodeShape(taxonomy, isStored) : undefined };
}

function createUnnamedTaxonomy({ depths, rankIndices }: Shape, ranks: string[], ncbi: boolean): Taxonomy {
  const lastByDepth = [ROOT];
  const rows = Array.from(depths, (depth, taxon) => {
    lastByDepth[depth] = taxon;
    return { parent: lastByDepth[depth - 1] ?? -1, rank: ranks[rankIndices[taxon]], name: '', taxid: 0 };
  });
  const taxonomy = createTaxonomyFromRows(rows, ncbi);
  partialTaxonomies.add(taxonomy);
  return taxonomy;
}

function hasAllNames({ names }: Taxonomy, isStored: Uint8Array): boolean {
  for (let taxon = ROOT; taxon < isStored.length; taxon++) if (isStored[taxon] && !names[taxon]) return false;
  return true;
}

/**
 * `shared` is the taxonomy of the same classifier as read from another file. It is returned, with the names
 * that this file adds.
 */
export function readTaxaTable(
  database: Database.Database,
  file: string,
  { ncbi, crc, shape }: TaxonomyHeader,
  shared?: Taxonomy,
): Taxonomy {
  if (shared && !partialTaxonomies.has(shared)) return shared;
  const arrays =
    shape && (unpackArrays(Buffer.from(shape.arrays, 'base64'), shared && ['isStored']) as Shape);
  if (shared && arrays && hasAllNames(shared, arrays.isStored)) return shared;
  const rows = readRows(database);
  if (crc32(JSON.stringify(rows)) !== crc)
    throw createCorruptFileError(file, 'the taxonomy fails its CRC-32 check');
  if (!shape || !arrays) {
    const complete = createTaxonomyFromRows(rows, ncbi);
    if (shared) partialTaxonomies.delete(shared);
    return Object.assign(shared ?? complete, complete);
  }
  const taxonomy = shared ?? createUnnamedTaxonomy(arrays, shape.ranks, ncbi);
  let taxon = -1;
  for (const { name, taxid } of rows) {
    taxon = arrays.isStored.indexOf(1, taxon + 1);
    taxonomy.names[taxon] = name;
    taxonomy.taxids[taxon] = ncbi ? taxid : toLocalTaxid(taxid);
  }
  return taxonomy;
}
