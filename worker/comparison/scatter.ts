import type { Scatter, ScatterPoint } from '../contract/data/comparison.ts';
import { getRange } from '../contract/common/numbers.ts';
import { getPartner, type PairSet } from './pairs.ts';
import type { Values } from '../statistics/correlation.ts';

const MAX_POINTS = 3000;
const GRID_SIZE = 64;

/**
 * Splits the range of `values` into equal bins. Integer values get an integer bin width, which avoids
 * aliasing stripes.
 */
function createBins(values: Values) {
  const [minimum, maximum] = getRange(values);
  const isInteger = values instanceof Uint32Array;
  const width = isInteger
    ? Math.ceil((maximum - minimum + 1) / GRID_SIZE)
    : (maximum - minimum) / (GRID_SIZE - 1) || 1 / GRID_SIZE;
  return {
    width,
    getBin: (pair: number) => Math.floor((values[pair] - minimum) / width),
    getBinCentre: (bin: number) => minimum + (bin + 0.5) * width,
  };
}

/** Returns one point per pair, or a grid of pair counts above `MAX_POINTS` pairs. */
export function buildScatter(pairs: PairSet, dissimilarities: Float64Array, distances: Uint32Array): Scatter {
  const [xBins, yBins] = [createBins(dissimilarities), createBins(distances)];
  const dense = pairs.count > MAX_POINTS;
  const points = new Map<number, ScatterPoint>();
  for (let a = 0; a < pairs.size; a++) {
    for (let pair = pairs.starts[a]; pair < pairs.starts[a + 1]; pair++) {
      const [column, row] = [xBins.getBin(pair), yBins.getBin(pair)];
      const key = dense ? column * GRID_SIZE + row : pair;
      const point = points.get(key);
      if (point) {
        point.pairs++;
        continue;
      }
      points.set(key, {
        a,
        b: getPartner(pairs, a, pair),
        dissimilarity: dense ? xBins.getBinCentre(column) : dissimilarities[pair],
        distance: dense ? yBins.getBinCentre(row) : distances[pair],
        pairs: 1,
      });
    }
  }
  return {
    points: [...points.values()],
    cell: dense ? { dissimilarity: xBins.width, distance: yBins.width } : undefined,
  };
}
