import { divideOrZero } from '../../worker/contract/common/format.ts';
import { requirePackages, printTable } from '../harness.ts';
import {
  createHoldout,
  runMetamer,
  runMothur,
  REGIONS,
  runSintax,
  type Holdout,
  type Query,
} from './holdout.ts';

export const PEER_THRESHOLD = 0.8;
const isCorrect = ({ taxon, known, call }: Query) => known && call?.taxon === taxon;
const filterByConfidence = (queries: Query[], threshold: number) =>
  queries.filter(({ call }) => call && call.confidence >= threshold);
export const toPercent = (fraction: number) => (100 * fraction).toFixed(1);
export const computeMean = (values: number[]) => values.reduce((sum, value) => sum + value) / values.length;

function computeScores(queries: Query[], threshold: number) {
  const called = filterByConfidence(queries, threshold);
  const correctCount = called.filter(isCorrect).length;
  const countNovel = (subset: Query[]) => subset.filter(({ known }) => !known).length;
  return {
    sensitivity: correctCount / (queries.length - countNovel(queries)),
    precision: divideOrZero(correctCount, called.length),
    overCalling: divideOrZero(countNovel(called), countNovel(queries)),
  };
}

/** Sensitivity, precision and over-calling at the threshold; then the best sensitivity with 95% precision. */
export function summariseScores(queries: Query[], threshold: number): number[] {
  const precise = Array.from({ length: 101 }, (_, step) => computeScores(queries, step / 100)).filter(
    ({ precision }) => precision >= 0.95,
  );
  return [
    ...Object.values(computeScores(queries, threshold)),
    Math.max(0, ...precise.map(({ sensitivity }) => sensitivity)),
  ];
}

/** Formats the fraction correct and the count of the calls within five points of `probability`. */
function formatObservedPrecision(queries: Query[], probability: number): string {
  const near = queries.filter(({ call }) => call && Math.abs(call.confidence + 0.005 - probability) < 0.05);
  return `${toPercent(divideOrZero(near.filter(isCorrect).length, near.length))} (${near.length})`;
}

/** `programs`: `sintax`, `mothur`, `cometa`, or a PC-mer model. */
export function benchmarkAccuracy(programs: string[], seeds: number[]): void {
  requirePackages('microbiomeutil-data', 'vsearch', 'mothur');
  const runProgram = (program: string, holdout: Holdout) => {
    const peer = { sintax: runSintax, mothur: runMothur }[program];
    if (peer) return { calls: peer(holdout), threshold: PEER_THRESHOLD };
    const { getCalls, threshold } = runMetamer(holdout, [
      program === 'cometa' ? '--method' : '--model',
      program,
    ]);
    return { calls: getCalls('genus'), threshold };
  };
  const holdouts = seeds.map(createHoldout);
  const scoreRows: string[][] = [];
  const calibrationRows: string[][] = [];
  for (const program of programs) {
    const sets = holdouts.flatMap((holdout) => {
      const { calls, threshold } = runProgram(program, holdout);
      return holdout.truth.map((truth, region) => {
        const queries = Array.from(truth, ([id, query]) => ({ ...query, call: calls.get(id) }));
        return { region: REGIONS[region], queries, scores: summariseScores(queries, threshold) };
      });
    });
    for (const region of [...REGIONS, 'all']) {
      const regionSets = sets.filter((set) => region === 'all' || set.region === region);
      const means = regionSets[0].scores.map((_, i) =>
        toPercent(computeMean(regionSets.map(({ scores }) => scores[i]))),
      );
      const queries = regionSets.flatMap((set) => set.queries);
      scoreRows.push([program, region, ...means]);
      calibrationRows.push([
        program,
        region,
        ...[0.7, 0.8, 0.9].map((probability) => formatObservedPrecision(queries, probability)),
      ]);
    }
  }
  printTable(
    `Genus calls in percent, means over seeds ${seeds.join(', ')}`,
    ['Program', 'Region', 'Sensitivity', 'Precision', 'Over-calling', 'S@95'],
    scoreRows,
  );
  printTable(
    'Percent right (and number) of the calls near each confidence',
    ['Program', 'Region', '0.7', '0.8', '0.9'],
    calibrationRows,
  );
}
