import { divideOrZero } from '../../contract/common/format.ts';
import { sum } from '../../contract/common/numbers.ts';
import { computeCladeCounts } from '../clade-counts.ts';
import { formatRawTsvLine } from '../../io/delimited.ts';
import { sumProfileByClade } from '../../study/profiles.ts';
import { computeColumnSums } from '../../study/taxon-table.ts';
import type { FileFormat } from '../format.ts';
import { getRankLetter, getRankCode, listTaxaInReportOrder } from '../../taxonomy/standard-ranks.ts';

const DECIMAL_PLACES = 5;
const TAXON_COLUMNS = ['name', 'taxonomy_id', 'taxonomy_lvl'];
const SAMPLE_COLUMNS = ['kraken_assigned_reads', 'added_reads', 'new_est_reads', 'fraction_total_reads'];

/** Formats `counts` as fractions, rounded by largest remainder so that they sum to exactly 1. */
function formatFractions(counts: number[]): string[] {
  const total = sum(counts);
  const exactUnits = counts.map((count) => divideOrZero(count * 10 ** DECIMAL_PLACES, total));
  const units = exactUnits.map(Math.floor);
  const remainingUnits = total && units.reduce((remainder, unit) => remainder - unit, 10 ** DECIMAL_PLACES);
  const byRemainder = [...exactUnits.keys()].sort((a, b) => (exactUnits[b] % 1) - (exactUnits[a] % 1));
  for (const row of byRemainder.slice(0, remainingUnits)) units[row]++;
  return units.map((unit) => (unit / 10 ** DECIMAL_PLACES).toFixed(DECIMAL_PLACES));
}

export default (function* writeBracken(study, settings) {
  const { taxonomy, samples } = study;
  const rank = settings.rank ?? taxonomy.rankOrder.findLast(getRankLetter) ?? taxonomy.rankOrder.at(-1);
  const { clades } = computeCladeCounts(study, { ...settings, rank });
  // Bracken's readers require that no taxon loses reads.
  const estimates = samples.map((sample, index) =>
    sumProfileByClade(taxonomy, sample, 'reads').map((reads, taxon) =>
      Math.max(Math.round(reads), clades[index][taxon]),
    ),
  );
  const pooledEstimates = computeColumnSums(
    estimates.map((counts) => ({ counts })),
    taxonomy.parents.length,
  );
  const listedTaxa = listTaxaInReportOrder(taxonomy, pooledEstimates).filter(
    (taxon) => taxon && taxonomy.ranks[taxon] === rank,
  );
  const counts = estimates.map((estimate) => listedTaxa.map((taxon) => estimate[taxon]));
  const fractionTexts = counts.map(formatFractions);
  const isMultiSample = samples.length > 1;
  const columns = isMultiSample
    ? samples.flatMap(({ name }) => [`${name}_num`, `${name}_frac`])
    : SAMPLE_COLUMNS;
  const lines = listedTaxa.map((taxon, row) => {
    const cells = counts.flatMap((readCounts, sample) => [readCounts[row], fractionTexts[sample][row]]);
    const { names, taxids } = taxonomy;
    return formatRawTsvLine(
      names[taxon],
      taxids[taxon],
      getRankCode(taxonomy, taxon),
      ...(isMultiSample ? [] : [clades[0][taxon], counts[0][row] - clades[0][taxon]]),
      ...cells,
    );
  });
  yield formatRawTsvLine(...TAXON_COLUMNS, ...columns) + lines.join('');
} satisfies FileFormat);
