/** Tail probabilities, each evaluated directly so that small values keep their precision. */
import gammainc from '@stdlib/math-base-special-gammainc';
import fCdf from '@stdlib/stats-base-dists-f-cdf';
import normalCdf from '@stdlib/stats-base-dists-normal-cdf';
import tCdf from '@stdlib/stats-base-dists-t-cdf';

/** Two-sided. */
export const computeNormalP = (z: number) => 2 * normalCdf(-Math.abs(z), 0, 1);

/** Two-sided. */
export const computeStudentP = (t: number, df: number) => 2 * tCdf(-Math.abs(t), df);

export const computeFisherP = (f: number, df: number, residualDf: number) => fCdf(1 / f, residualDf, df);

export const computeChiSquareP = (statistic: number, df: number) =>
  gammainc(statistic / 2, df / 2, true, true);

/** Returns the Benjamini-Hochberg q value of each p value. */
export function adjustPValues(pValues: number[]): number[] {
  const descending = [...pValues.keys()].sort((a, b) => pValues[b] - pValues[a]);
  const qValues = pValues.slice();
  let minimum = 1;
  descending.forEach((index, position) => {
    minimum = Math.min(minimum, (pValues[index] * pValues.length) / (pValues.length - position));
    qValues[index] = minimum;
  });
  return qValues;
}
