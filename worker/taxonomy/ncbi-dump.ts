/** Reads NCBI's taxonomy dump. Files are streamed, and only the taxa that a reference uses become objects. */
import { InputError } from '../contract/common/failure.ts';
import { formatCount } from '../contract/common/format.ts';
import { LIMITS } from '../contract/common/limits.ts';
import { forEachLine } from '../io/lines.ts';
import type { SourceOptions } from '../io/source.ts';
import { ensureCapacity } from '../runtime/growable.ts';
import { createInvalidLabel, type Label } from './label.ts';

interface DumpFiles {
  nodes: string[];
  names: string[];
  merged: string[];
}

const SEPARATOR = '\t|\t';
const UNRANKED = new Set(['no rank', 'clade', 'cellular root', '', '-']);
/** The rank of Viruses since 2025. It is mapped to domain, so that viruses and bacteria share a top rank. */
const VIRAL_DOMAIN = 'acellular root';
const MAX_TAXID = 2 ** 31 - 1;

/** Returns the first `fieldCount` fields of a row, and the first field parsed as a taxid. */
function parseDumpRow(line: string, fieldCount: number, file: string): [taxid: number, fields: string[]] {
  const fields = line.split(SEPARATOR, fieldCount);
  const taxid = Number(fields[0]);
  if (fields.length < fieldCount || !Number.isInteger(taxid) || taxid < 0 || taxid > MAX_TAXID) {
    throw new InputError('a row is truncated, or does not start with a taxid. Download the file again.', {
      file,
    });
  }
  if (fields[fieldCount - 1].includes('\t')) fields[fieldCount - 1] = fields[fieldCount - 1].split('\t')[0];
  return [taxid, fields];
}

/** In-memory nodes.dmp, at 16 bytes per node. */
class NodeTable {
  /** Pairs of (row, taxid), so that sorting them as little-endian 64-bit integers sorts by taxid. */
  private index: Uint32Array = new Uint32Array(2);
  private parents: Uint32Array = new Uint32Array(1);
  private rankCodes: Uint32Array = new Uint32Array(1);
  private readonly ranks: string[] = [];
  private readonly codes = new Map<string, number>();
  private nodeCount = 0;

  async read(file: string, options: SourceOptions): Promise<void> {
    await forEachLine(file, options, (line) => {
      const [taxid, [, parent, rank]] = parseDumpRow(line, 3, file);
      if (this.nodeCount === LIMITS.dumpNodes) {
        throw new InputError(`the dump has more than the limit of ${formatCount(LIMITS.dumpNodes)} nodes.`, {
          file,
        });
      }
      if (!this.codes.has(rank)) this.codes.set(rank, this.ranks.push(rank) - 1);
      const row = this.nodeCount++;
      if (row === this.parents.length)
        [this.index, this.parents, this.rankCodes] = [this.index, this.parents, this.rankCodes].map((array) =>
          ensureCapacity(array, array.length + 1),
        );
      this.index[2 * row] = row;
      this.index[2 * row + 1] = taxid;
      this.parents[row] = Number(parent);
      this.rankCodes[row] = this.codes.get(rank)!;
    });
    new BigUint64Array(this.index.buffer, 0, this.nodeCount).sort();
  }

  private findRow(taxid: number): number | undefined {
    for (let low = 0, high = this.nodeCount; low < high;) {
      const middle = (low + high) >>> 1;
      const middleTaxid = this.index[2 * middle + 1];
      if (middleTaxid === taxid) return this.index[2 * middle];
      if (middleTaxid < taxid) low = middle + 1;
      else high = middle;
    }
  }

  has(taxid: number): boolean {
    return this.findRow(taxid) !== undefined;
  }

  /** Returns the ranked nodes from the root down to `taxid`. */
  getRankedPath(taxid: number, file: string): { taxid: number; rank: string }[] {
    const path = [];
    const visitedTaxids = new Set<number>();
    for (let currentTaxid = taxid; currentTaxid !== 1;) {
      const node = this.findRow(currentTaxid);
      if (node === undefined)
        throw new InputError(
          `taxon ${currentTaxid} is missing, though it is an ancestor of taxon ${taxid}. The file may be incomplete.`,
          { file },
        );
      const rank = this.ranks[this.rankCodes[node]];
      // A custom dump may use a root taxid other than 1.
      const isRoot = this.parents[node] === currentTaxid && (UNRANKED.has(rank) || rank === 'root');
      if (isRoot) break;
      if (visitedTaxids.has(currentTaxid))
        throw new InputError(`the taxonomy has a cycle: taxon ${currentTaxid} is its own ancestor.`, {
          file,
        });
      if (visitedTaxids.add(currentTaxid).size > 4 * LIMITS.taxonomyDepth)
        throw new InputError(`taxon ${taxid} is deeper than the limit of ${LIMITS.taxonomyDepth} ranks.`, {
          file,
        });
      if (!UNRANKED.has(rank))
        path.push({ taxid: currentTaxid, rank: rank === VIRAL_DOMAIN ? 'domain' : rank });
      currentTaxid = this.parents[node];
    }
    return path.reverse();
  }
}

/** Returns the label of each of `taxids`. */
export async function lookUpTaxids(
  taxids: Set<number>,
  files: DumpFiles,
  options: SourceOptions,
): Promise<Map<number, Label>> {
  const nodes = new NodeTable();
  for (const file of files.nodes) await nodes.read(file, options);
  const merged = new Map<number, number>();
  for (const file of files.merged) {
    await forEachLine(file, options, (line) => {
      const [taxid, [, currentTaxid]] = parseDumpRow(line, 2, file);
      if (taxids.has(taxid) && !nodes.has(taxid)) merged.set(taxid, Number(currentTaxid));
    });
  }
  const paths = new Map(
    taxids.values().map((taxid) => {
      const currentTaxid = merged.get(taxid) ?? taxid;
      return [taxid, nodes.has(currentTaxid) ? nodes.getRankedPath(currentTaxid, files.nodes[0]) : undefined];
    }),
  );
  const names = new Map<number, string>();
  for (const path of paths.values()) path?.forEach(({ taxid }) => names.set(taxid, ''));
  for (const file of files.names) {
    await forEachLine(file, options, (line) => {
      if (!names.has(parseInt(line))) return;
      const [taxid, [, name, , kind]] = parseDumpRow(line, 4, file);
      // A substring would retain its entire block of the file in memory, so the name is cloned.
      if (kind === 'scientific name') names.set(taxid, structuredClone(name.trim()));
    });
  }
  const createLabel = (taxid: number): Label => {
    const path = paths.get(taxid);
    if (!path)
      return createInvalidLabel(
        `its taxid ${taxid} is unknown: it is not in the taxonomy (nodes.dmp${files.merged.length ? '' : '; merged.dmp may have it'})`,
      );
    if (path.length === 0)
      return createInvalidLabel(`it has no taxonomy: taxon ${taxid} has no ranked ancestor`);
    const unnamedNode = path.find((node) => !names.get(node.taxid));
    if (unnamedNode)
      return createInvalidLabel(
        `taxon ${unnamedNode.taxid} of its lineage has no scientific name in names.dmp`,
      );
    return {
      dialect: 'NCBI taxonomy',
      levels: path.map((node) => [node.rank, names.get(node.taxid)!]),
      taxids: path.map((node) => node.taxid),
    };
  };
  return new Map(taxids.values().map((taxid) => [taxid, createLabel(taxid)]));
}
