/** A tree of sequence variants, for Faith's PD and UniFrac. */
import { Aligner } from '../comparison/aligner.ts';
import { computeDissimilarity } from '../comparison/alignments.ts';
import { buildNeighbourJoiningTree } from '../comparison/clustering.ts';
import { orientSequences } from '../comparison/orientation.ts';
import { countPairs } from '../comparison/pairs.ts';
import { rootAtMidpoint } from '../comparison/rooting.ts';
import { BinaryTreeBuilder, computeTreeLayout, type Tree } from '../comparison/tree.ts';
import { sum } from '../contract/common/numbers.ts';
import { AMBIGUOUS, BASE_CODES } from '../sequence/bases.ts';

const SCORING = { match: 5, mismatch: -4, gapOpen: 10, gapExtend: 1 };
/** The dynamic-programming cells of one neighbour-joining step: about two seconds. */
const MAX_CELLS = 2e10;
const MIN_BACKBONE_SIZE = 100;
const K = 8;
const KMER_COUNT = 4 ** K;
/** All zero between calls of `listDistinctKmers`. */
const isKmerListed = new Uint8Array(KMER_COUNT);

/** Returns Jukes-Cantor distances, from alignment scores read as numbers of mismatches. */
function alignAllPairs(aligner: Aligner, members: number[]): Float32Array {
  const selfScores = members.map((member) => aligner.computeSelfScore(member));
  const triangle = new Float32Array(countPairs(members.length));
  members.forEach((member, i) => {
    aligner.computeScores(member, members.slice(0, i)).forEach((score, j) => {
      const dissimilarity = computeDissimilarity(score, selfScores[i], selfScores[j]);
      const mismatchRate = (dissimilarity * SCORING.match) / (SCORING.match - SCORING.mismatch);
      triangle[countPairs(i) + j] = -0.75 * Math.log1p(-mismatchRate / 0.75);
    });
  });
  return triangle;
}

function listDistinctKmers(bases: Uint8Array): Uint16Array {
  const kmers = new Uint16Array(bases.length);
  let count = 0;
  for (let i = 0, kmer = 0, validLength = 0; i < bases.length; i++) {
    const code = BASE_CODES[bases[i]];
    validLength = code === AMBIGUOUS ? 0 : validLength + 1;
    kmer = ((kmer << 2) | (code & 3)) & (KMER_COUNT - 1);
    if (validLength < K || isKmerListed[kmer]) continue;
    isKmerListed[kmer] = 1;
    kmers[count++] = kmer;
  }
  for (let i = 0; i < count; i++) isKmerListed[kmers[i]] = 0;
  return kmers.subarray(0, count);
}

/** The lists that have k-mer `kmer` are `postings[starts[kmer], starts[kmer + 1])`. */
function indexKmers(kmerLists: Uint16Array[]) {
  const starts = new Uint32Array(KMER_COUNT + 2);
  for (const kmers of kmerLists) for (let i = 0; i < kmers.length; i++) starts[kmers[i] + 2]++;
  for (let i = 2; i < starts.length; i++) starts[i] += starts[i - 1];
  const postings = new Uint32Array(starts.at(-1)!);
  kmerLists.forEach((kmers, index) => {
    for (let i = 0; i < kmers.length; i++) postings[starts[kmers[i] + 1]++] = index;
  });
  return { starts, postings };
}

/**
 * Partitions `members` around `clusterCount` representatives, each the farthest by shared k-mers from those
 * already chosen. A cluster starts with its representative.
 */
function clusterByKmers(sequences: Uint8Array[], members: number[], clusterCount: number): number[][] {
  const kmerLists = members.map((member) => listDistinctKmers(sequences[member]));
  const { starts, postings } = indexKmers(kmerLists);
  const similarities = new Float64Array(members.length).fill(-1);
  const assignments = new Int32Array(members.length);
  const sharedCounts = new Uint32Array(members.length);
  const clusters: number[][] = [];
  for (let farthest = 0; clusters.length < clusterCount;) {
    const representative = farthest;
    const kmers = kmerLists[representative];
    sharedCounts.fill(0);
    for (const kmer of kmers)
      for (let i = starts[kmer], end = starts[kmer + 1]; i < end; i++) sharedCounts[postings[i]]++;
    similarities[representative] = Infinity;
    for (let index = 0; index < members.length; index++) {
      const similarity = sharedCounts[index] / (1 + kmers.length + kmerLists[index].length);
      if (similarity > similarities[index])
        [similarities[index], assignments[index]] = [similarity, clusters.length];
      if (similarities[index] < similarities[farthest]) farthest = index;
    }
    clusters.push([members[representative]]);
  }
  members.forEach((member, index) => {
    if (similarities[index] < Infinity) clusters[assignments[index]].push(member);
  });
  return clusters;
}

/**
 * Returns a midpoint-rooted neighbour-joining tree whose leaf i is `sequences[i]`. Where all pairs would
 * exceed `maxCells`, representatives form a backbone, and each is replaced by the tree of its cluster.
 */
export function buildVariantTree(sequences: string[], maxCells = MAX_CELLS): Tree {
  const oriented = orientSequences(sequences.map((sequence) => Buffer.from(sequence)));
  const aligner = new Aligner(oriented, SCORING);
  const meanLength = sum(oriented.map(({ length }) => length)) / oriented.length;
  const maxSize = Math.max(MIN_BACKBONE_SIZE, Math.floor(Math.sqrt(2 * maxCells) / meanLength));
  const builder = new BinaryTreeBuilder(sequences.length);

  /** Returns the root of the subtree of `members`, and its distance from `members[0]`. */
  function buildSubtree(members: number[]): { node: number; depth: number } {
    if (members.length === 1) return { node: members[0], depth: 0 };
    const clusters =
      members.length <= maxSize
        ? members.map((member) => [member])
        : clusterByKmers(oriented, members, maxSize);
    const distances = alignAllPairs(
      aligner,
      clusters.map(([representative]) => representative),
    );
    const backbone = rootAtMidpoint(buildNeighbourJoiningTree(distances, clusters.length));
    const subtrees = clusters.map(buildSubtree);
    const { children, lengths } = backbone;
    const getLength = (child: number) => Math.max(0, lengths[child] - subtrees[child].depth);
    const extension = getLength(0) + subtrees[0].depth - lengths[0];
    for (let offset = 0; offset < children.length; offset += 2) {
      const [a, b] = [children[offset], children[offset + 1]];
      const node = builder.joinNodes(subtrees[a].node, getLength(a), subtrees[b].node, getLength(b));
      subtrees.push({ node, depth: 0 });
    }
    return { node: subtrees.at(-1)!.node, depth: computeTreeLayout(backbone).depths[0] + extension };
  }
  buildSubtree([...sequences.keys()]);
  return builder.tree;
}

/**
 * Yields each branch's length and the per-sample sums of `leafValues` below it. The root has no branch. An
 * array is released once its parent is summed.
 */
export function* iterateBranches(
  { children, lengths }: Tree,
  leafValues: Float64Array[],
): Generator<[length: number, values: Float64Array]> {
  const pending: (Float64Array | undefined)[] = [...leafValues];
  for (let offset = 0; offset < children.length; offset += 2) {
    const [a, b] = [children[offset], children[offset + 1]];
    const [first, second] = [pending[a]!, pending[b]!];
    yield [lengths[a], first];
    yield [lengths[b], second];
    const sums = first.slice();
    for (let i = 0; i < sums.length; i++) sums[i] += second[i];
    pending.push(sums);
    pending[a] = pending[b] = undefined;
  }
}
