import { Reason } from '../../worker/contract/data/reason.ts';
import { printTable, requirePackages } from '../harness.ts';
import { computeMean, PEER_THRESHOLD, summariseScores, toPercent } from './accuracy.ts';
import { runMetamer, runSintax } from './holdout.ts';
import { createPublishedHoldout } from './published.ts';

const RANKS = ['domain', 'phylum', 'class', 'order', 'family', 'genus', 'species'];

/** `databases`: `rdp`, `unite`, or both. */
export function benchmarkPublished(databases: string[], seeds: number[]): void {
  requirePackages('vsearch');
  const scoresByRow = new Map<string, number[][]>();
  const noMatchRows: string[][] = [];
  for (const database of databases) {
    for (const seed of seeds) {
      const holdout = createPublishedHoldout(database, seed);
      const { getCalls, info, threshold } = runMetamer(holdout, []);
      noMatchRows.push([
        database,
        String(seed),
        toPercent(info.unclassifiedByReason[Reason.noMatch] / info.reads),
      ]);
      for (let level = 1; level < holdout.reference[0].names.length; level++) {
        const knownTaxa = new Set(holdout.reference.map(({ names }) => names[level]));
        const programs = [
          { program: 'PC-mer', calls: getCalls(RANKS[level]), threshold },
          { program: 'SINTAX', calls: runSintax(holdout, RANKS[level]), threshold: PEER_THRESHOLD },
        ];
        for (const [region, genes] of Object.entries(holdout.queriesByRegion)) {
          for (const { program, calls, threshold } of programs) {
            // A placeholder is no taxon, so its query has no true name at this rank.
            const queries = genes
              .filter(({ names }) => !/incertae_sedis$/i.test(names[level]))
              .map(({ id, names }) => ({
                taxon: names[level],
                known: knownTaxa.has(names[level]),
                call: calls.get(id),
              }));
            scoresByRow
              .getOrInsert([region, RANKS[level], program].join('\t'), [])
              .push(summariseScores(queries, threshold));
          }
        }
      }
    }
  }
  printTable(
    `Calls in percent, means over seeds ${seeds.join(', ')}`,
    ['Queries', 'Rank', 'Program', 'Sensitivity', 'Precision', 'Over-calling', 'S@95'],
    Array.from(scoresByRow, ([key, scores]) => [
      ...key.split('\t'),
      ...scores[0].map((_, column) => toPercent(computeMean(scores.map((row) => row[column])))),
    ]),
  );
  printTable('Queries with no match', ['Reference', 'Seed', 'Percent'], noMatchRows);
}
