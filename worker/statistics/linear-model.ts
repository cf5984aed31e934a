import { divideOrZero } from '../contract/common/format.ts';
import { addScaled, computeDotProduct, orthonormalise } from './vectors.ts';

/** The predictors of a model. Each column has one value per observation. */
export interface Design {
  /** `terms[0]` is tested, and the others are covariates. A term is a list of model matrix columns. */
  terms: Float64Array[][];
  /** A partition of the observation indices. Each stratum has its own intercept; usually there is one. */
  strata: number[][];
}

/** A column is aliased if the preceding columns leave less than this fraction of its norm. */
const ALIASING_TOLERANCE = 1e-7;

/** Returns a copy of `values` minus the mean of each stratum. */
export function centreWithinStrata(values: Float64Array, strata: number[][]): Float64Array {
  const centred = values.slice();
  for (const stratum of strata) {
    // Offsets from the first value make the result exactly 0 for a constant stratum.
    const origin = values[stratum[0]];
    let offsetSum = 0;
    for (const index of stratum) offsetSum += centred[index] -= origin;
    const meanOffset = offsetSum / stratum.length;
    for (const index of stratum) centred[index] -= meanOffset;
  }
  return centred;
}

/** Returns orthonormal vectors for what `columns` add to the intercepts of `strata` and to `basis`. */
export function extendBasis(
  columns: Float64Array[],
  strata: number[][],
  basis: Float64Array[] = [],
): Float64Array[] {
  const added: Float64Array[] = [];
  for (const column of columns) {
    const vector = centreWithinStrata(column, strata);
    const norm = Math.sqrt(computeDotProduct(vector, vector));
    if (orthonormalise(vector, [...basis, ...added]) > ALIASING_TOLERANCE * norm) added.push(vector);
  }
  return added;
}

/** Returns the fraction of the variance of `column`, within `strata`, that `basis` explains. */
export function computeExplainedFraction(
  column: Float64Array,
  strata: number[][],
  basis: Float64Array[],
): number {
  const vector = centreWithinStrata(column, strata);
  const sumOfSquares = computeDotProduct(vector, vector);
  return 1 - divideOrZero(orthonormalise(vector, basis) ** 2, sumOfSquares);
}

export interface LinearFit {
  /** One for each column of the tested term. */
  coefficients: number[];
  standardErrors: number[];
  /** The sum of squares that the tested term explains beyond the covariates. */
  termSumOfSquares: number;
  residualSumOfSquares: number;
}

/** Ordinary least squares. The design is factorized once, so each response costs one pass per column. */
export class LinearModel {
  readonly termDf: number;
  readonly residualDf: number;
  private readonly strata: number[][];
  private readonly covariateBasis: Float64Array[];
  private readonly termBasis: Float64Array[];
  /** Each tested column's residual on all other columns, as a direction and a norm (Frisch-Waugh-Lovell). */
  private readonly partialColumns: { direction: Float64Array; norm: number }[];

  constructor({ terms: [term, ...covariates], strata }: Design) {
    this.strata = strata;
    this.covariateBasis = extendBasis(covariates.flat(), strata);
    this.termBasis = extendBasis(term, strata, this.covariateBasis);
    this.termDf = this.termBasis.length;
    this.residualDf = term[0].length - strata.length - this.covariateBasis.length - this.termDf;
    this.partialColumns = term.map((column, index) => {
      const otherBasis = extendBasis(term.toSpliced(index, 1), strata, this.covariateBasis);
      const direction = centreWithinStrata(column, strata);
      return { direction, norm: orthonormalise(direction, [...this.covariateBasis, ...otherBasis]) };
    });
  }

  fit(response: Float64Array): LinearFit {
    const residuals = centreWithinStrata(response, this.strata);
    const coefficients = this.partialColumns.map(
      ({ direction, norm }) => computeDotProduct(direction, residuals) / norm,
    );
    const [, termSumOfSquares] = [this.covariateBasis, this.termBasis].map((basis) => {
      let sumOfSquares = 0;
      for (const axis of basis) {
        const projection = computeDotProduct(axis, residuals);
        addScaled(residuals, axis, -projection);
        sumOfSquares += projection * projection;
      }
      return sumOfSquares;
    });
    const residualSumOfSquares = computeDotProduct(residuals, residuals);
    const sigma = Math.sqrt(residualSumOfSquares / this.residualDf);
    const standardErrors = this.partialColumns.map(({ norm }) => sigma / norm);
    return { coefficients, standardErrors, termSumOfSquares, residualSumOfSquares };
  }

  /** Returns the F statistic of the tested term: 0 for a constant response, and infinite for a perfect fit. */
  computeFStatistic({ termSumOfSquares, residualSumOfSquares }: LinearFit): number {
    return termSumOfSquares && termSumOfSquares / this.termDf / (residualSumOfSquares / this.residualDf);
  }
}
