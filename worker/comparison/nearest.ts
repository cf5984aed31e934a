import type { Neighbour } from '../contract/data/comparison.ts';
import type { Values } from '../statistics/correlation.ts';

const MAX_NEIGHBOURS = 20;

/** The same number of neighbours for each sequence, nearest first. Ties go to the earlier sequence. */
export interface NearestNeighbours {
  neighbours: Uint16Array;
  distances: Float64Array;
}

export function findNearestNeighbours(triangle: Values, size: number): NearestNeighbours {
  const neighbourCount = Math.min(MAX_NEIGHBOURS, size - 1);
  const neighbours = new Uint16Array(size * neighbourCount);
  const distances = new Float64Array(size * neighbourCount).fill(Infinity);
  const maxDistances = new Float64Array(size).fill(Infinity);
  const insertNeighbour = (sequence: number, other: number, distance: number) => {
    const last = (sequence + 1) * neighbourCount - 1;
    let offset = last;
    for (; offset > sequence * neighbourCount && distances[offset - 1] > distance; offset--) {
      distances[offset] = distances[offset - 1];
      neighbours[offset] = neighbours[offset - 1];
    }
    distances[offset] = distance;
    neighbours[offset] = other;
    maxDistances[sequence] = distances[last];
  };
  for (let i = 0, pair = 0; i < size; i++) {
    for (let j = 0; j < i; j++) {
      const distance = triangle[pair++];
      if (distance < maxDistances[i]) insertNeighbour(i, j, distance);
      if (distance < maxDistances[j]) insertNeighbour(j, i, distance);
    }
  }
  return { neighbours, distances };
}

export function getNeighbours(
  { neighbours, distances }: NearestNeighbours,
  size: number,
  sequence: number,
): Neighbour[] {
  const neighbourCount = neighbours.length / size;
  return Array.from({ length: neighbourCount }, (_, index) => ({
    sequence: neighbours[sequence * neighbourCount + index],
    distance: distances[sequence * neighbourCount + index],
  }));
}
