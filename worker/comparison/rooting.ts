import { BinaryTreeBuilder, countLeaves, type Tree } from './tree.ts';

type Edge = [neighbour: number, length: number];

/** Returns the edges of each node of the unrooted tree: the root's two branches become one edge. */
function listEdges({ children, lengths }: Tree): Edge[][] {
  const root = lengths.length - 1;
  const leafCount = children.length / 2 + 1;
  const edges = Array.from({ length: root }, (): Edge[] => []);
  const addEdge = (a: number, b: number, length: number) => {
    edges[a].push([b, length]);
    edges[b].push([a, length]);
  };
  children
    .subarray(0, -2)
    .forEach((child, offset) => addEdge(child, leafCount + (offset >> 1), lengths[child]));
  const [a, b] = children.subarray(-2);
  addEdge(a, b, lengths[a] + lengths[b]);
  return edges;
}

/** Returns the leaf farthest from `start`, with each node's distance from `start` and its next node towards it. */
function findFarthestLeaf(edges: Edge[][], leafCount: number, start: number) {
  const distances = new Float64Array(edges.length);
  const predecessors = new Int32Array(edges.length).fill(-1);
  let farthest = start === 0 ? 1 : 0;
  const queue = [start];
  for (const node of queue) {
    for (const [neighbour, length] of edges[node]) {
      if (neighbour === predecessors[node]) continue;
      predecessors[neighbour] = node;
      distances[neighbour] = distances[node] + length;
      queue.push(neighbour);
    }
  }
  for (let leaf = 0; leaf < leafCount; leaf++) if (distances[leaf] > distances[farthest]) farthest = leaf;
  return { farthest, distances, predecessors };
}

/** Moves the root to the middle of the longest path between two leaves. `tree` has at least two leaves. */
export function rootAtMidpoint(tree: Tree): Tree {
  const leafCount = countLeaves(tree);
  const edges = listEdges(tree);
  const start = findFarthestLeaf(edges, leafCount, 0).farthest;
  const { farthest, distances, predecessors } = findFarthestLeaf(edges, leafCount, start);
  const midpoint = distances[farthest] / 2;
  let outer = farthest;
  while (distances[predecessors[outer]] > midpoint) outer = predecessors[outer];
  const inner = predecessors[outer];
  const builder = new BinaryTreeBuilder(leafCount);
  const copySubtree = (node: number, parent: number): number => {
    if (node < leafCount) return node;
    const [[a, lengthA], [b, lengthB]] = edges[node].filter(([neighbour]) => neighbour !== parent);
    return builder.joinNodes(copySubtree(a, node), lengthA, copySubtree(b, node), lengthB);
  };
  builder.joinNodes(
    copySubtree(inner, outer),
    midpoint - distances[inner],
    copySubtree(outer, inner),
    distances[outer] - midpoint,
  );
  return builder.tree;
}
