/** Kraken-style reports: one row per taxon, with the tree recorded by the indentation of its name. */
import { InputError } from '../../contract/common/failure.ts';
import { formatCount } from '../../contract/common/format.ts';
import { sum } from '../../contract/common/numbers.ts';
import type { Lineage } from '../../contract/data/taxonomy.ts';
import {
  assertColumnCount,
  isNumeric,
  NCBI_DOMAIN_TAXIDS,
  parseIntegerCell,
  parseRank,
  splitRankPrefix,
  type Report,
  type Row,
} from './report.ts';
import { findTreeLayout, type TreeLayout } from './tree-layout.ts';

export const MIN_TREE_COLUMNS = 6;
const RANKS_BELOW_DOMAIN = ['phylum', 'class', 'order', 'family', 'genus', 'species'];
/** Centrifuge gives these the code of a species. */
const SPECIES_GROUP_NAME = / (group|subgroup|complex)( \(\w+\))?$/;
/** That of Bacteroidota. A smaller one shows a database that numbers its own taxa from the root down. */
const MIN_NCBI_PHYLUM_TAXID = 976;

interface ReportNode {
  row: Row;
  indent: number;
  name: string;
  hasRankPrefix: boolean;
  rank?: string;
  taxid: number;
  parent?: ReportNode;
  children: ReportNode[];
  /** The ancestors with a standard rank, and this taxon if it has one. */
  path: ReportNode[];
}

function parseNodes(rows: Row[], { rankColumn, taxidColumn }: TreeLayout): ReportNode[] {
  const nodes: ReportNode[] = [];
  for (const row of rows) {
    const indentedName = row.cells.at(-1)!;
    const indent = indentedName.search(/\S/);
    const { name, rank: prefixRank } = splitRankPrefix(indentedName);
    let parent: ReportNode | undefined = nodes.at(-1);
    while (parent && parent.indent >= indent) parent = parent.parent;
    if (!parent && nodes.length) {
      throw new InputError(
        'this name is not indented below the root, so the tree is lost. Import the unedited report.',
        row.location,
      );
    }
    const isDomain = NCBI_DOMAIN_TAXIDS.has(name);
    const rank = prefixRank ?? parseRank(row.cells[rankColumn].trim());
    const node: ReportNode = {
      row,
      indent,
      name,
      hasRankPrefix: prefixRank !== undefined,
      rank: isDomain ? 'domain' : rank === 'species' && SPECIES_GROUP_NAME.test(name) ? undefined : rank,
      taxid: parseIntegerCell(row, taxidColumn),
      parent,
      children: [],
      path: [],
    };
    parent?.children.push(node);
    nodes.push(node);
  }
  return nodes;
}

/** A database built without ranks gives every taxon a numbered code. Returns whether depth decided the ranks. */
function inferRanksFromDepth(nodes: ReportNode[]): boolean {
  if (nodes.some(({ rank }) => rank && rank !== 'domain')) return false;
  const depths = new Map<ReportNode | undefined, number>();
  for (const node of nodes) {
    if (node.rank) depths.set(node, 0);
    else if (depths.has(node.parent)) depths.set(node, depths.get(node.parent)! + 1);
  }
  if (depths.values().some((depth) => depth > RANKS_BELOW_DOMAIN.length + 1)) return false;
  for (const node of nodes) node.rank ??= RANKS_BELOW_DOMAIN[(depths.get(node) ?? 0) - 1];
  return nodes.some(({ rank }) => rank === 'phylum');
}

function hasNcbiTaxids(nodes: ReportNode[]): boolean {
  const domains = nodes.filter(({ name }) => NCBI_DOMAIN_TAXIDS.has(name));
  return (
    domains.length > 0 &&
    domains.every(({ name, taxid }) => NCBI_DOMAIN_TAXIDS.get(name) === taxid) &&
    !nodes.some(
      (node) => node.hasRankPrefix || (node.rank === 'phylum' && node.taxid < MIN_NCBI_PHYLUM_TAXID),
    )
  );
}

function countSample(
  nodes: ReportNode[],
  cladeColumn: number,
  unclassified: number,
): { directCounts: number[]; isBracken: boolean } {
  const getCladeCount = ({ row }: ReportNode) => parseIntegerCell(row, cladeColumn);
  const isLeaf = (node: ReportNode) => getCladeCount(node) > 0 && !node.children.some(getCladeCount);
  const directCounts = nodes.map(({ row }) => parseIntegerCell(row, cladeColumn + 1));
  // Above species, Bracken moves every read to one rank, and writes 0 as the direct count even there.
  const leafRanks = new Set(nodes.filter(isLeaf).map(({ rank }) => rank));
  const isBracken =
    !unclassified &&
    leafRanks.size === 1 &&
    !leafRanks.has(undefined) &&
    nodes.every((node, index) => isLeaf(node) || !directCounts[index]) &&
    nodes.some((node, index) => isLeaf(node) && !directCounts[index]);
  if (isBracken) nodes.forEach((node, index) => isLeaf(node) && (directCounts[index] = getCladeCount(node)));
  // Bracken and Centrifuge round each row down, so a parent may be off by one read for each child.
  const inconsistentNode = nodes.findLast(
    (node, index) =>
      Math.abs(getCladeCount(node) - directCounts[index] - sum(node.children.map(getCladeCount))) >
      node.children.length,
  );
  if (inconsistentNode) {
    throw new InputError(
      'this taxon’s reads are not the sum of the rows below it. The report was cut short or filtered.',
      inconsistentNode.row.location,
    );
  }
  return { directCounts, isBracken };
}

export function parseTreeReport(rows: Row[]): Report[] {
  const isComment = ({ cells }: Row) => cells[0].startsWith('#') && cells.length < MIN_TREE_COLUMNS;
  const table = rows.filter((row) => !isComment(row));
  const header = isNumeric(table[0].cells[1]) ? undefined : table.shift()!.cells.map((cell) => cell.trim());
  const isUnclassified = ({ cells }: Row) =>
    /^unclassified$/i.test(cells.at(-1)!.trim()) && /^\S/.test(cells.at(-1)!);
  // combine_kreports.py omits the columns of samples that have no unclassified row.
  const body = table.filter((row) => !isUnclassified(row) || row.cells[1].trim() !== '0');
  if (body.length === 0) throw new InputError('this report lists no reads.', { file: rows[0].location.file });
  for (const row of body) assertColumnCount(row, header?.length ?? body[0].cells.length);
  const layout = findTreeLayout(body, header, rows.filter(isComment));
  const nodes = parseNodes(
    body.filter((row) => !isUnclassified(row)),
    layout,
  );
  const hasInferredRanks = inferRanksFromDepth(nodes);
  const isNcbi = hasNcbiTaxids(nodes);
  for (const node of nodes) {
    const ancestors = node.parent?.path ?? [];
    const isKept = node.rank && !ancestors.some(({ rank }) => rank === node.rank);
    node.path = isKept ? [...ancestors, node] : ancestors;
  }

  return layout.samples.map(({ name, cladeColumn }) => {
    const unclassified = sum(body.filter(isUnclassified).map((row) => parseIntegerCell(row, cladeColumn)));
    const { directCounts, isBracken } = countSample(nodes, cladeColumn, unclassified);
    const unrankedCount = sum(directCounts.filter((_, index) => !nodes[index].path.length));
    const notes = [
      unrankedCount > 0 && `${formatCount(unrankedCount)} reads above the domain rank count as unclassified.`,
      hasInferredRanks && 'The report has no ranks below domain. They were assumed from each taxon’s depth.',
    ];
    return {
      program: isBracken ? 'Bracken' : layout.program,
      sample: name,
      taxa: nodes.flatMap(({ path }, index) => {
        if (!path.length || !directCounts[index]) return [];
        const lineage: Lineage = path.map(({ rank, name }) => [rank!, name]);
        const taxids = isNcbi ? path.map(({ taxid }) => taxid) : undefined;
        return { lineage, taxids, reads: directCounts[index] };
      }),
      unclassified: unclassified + unrankedCount,
      notes: notes.filter((note) => note !== false),
    };
  });
}
