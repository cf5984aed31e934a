import { readComparison, readComparisonParams } from '../../comparison/store.ts';
import type { ComparisonInfo } from '../../contract/data/comparison.ts';
import { ENCODINGS } from '../../contract/data/encoding.ts';
import { formatCount, pluralize } from '../../contract/common/format.ts';
import { createDistanceHeatmap } from '../../figures/comparison/heatmap.ts';
import { createPcaFigure } from '../../figures/comparison/pca.ts';
import { createComparisonTable, hasRoc, createRocFigure } from '../../figures/comparison/roc.ts';
import { createDistanceScatter } from '../../figures/comparison/scatter.ts';
import type { FigureFactory } from '../../figures/common/figure.ts';
import type { Section } from '../../figures/common/section.ts';

function describeMethods({ sequences, k, alignment }: ComparisonInfo): string {
  const distances = `A set of ${pluralize(sequences, 'sequence')} was turned to one strand and compared by the Manhattan distances of their PC-mer and FCGR vectors (k = ${k}) and WalkIm images.`;
  if (!alignment) return distances;
  const { match, mismatch, gapOpen, gapExtend } = alignment.scoring;
  const pairs = `${alignment.sampled ? 'A random sample of' : 'All'} ${formatCount(alignment.pairs)} pairs`;
  return `${distances} ${pairs} were aligned with Smith-Waterman (match ${match}, mismatch ${mismatch}, gap opening ${gapOpen}, extension ${gapExtend}).`;
}

export default function buildComparisonSection(directory: string): Section {
  const comparison = readComparison(directory);
  const { info } = comparison;
  const { rank } = info;
  const table = createComparisonTable([{ info }]).map((row) =>
    row.map((cell) => (typeof cell === 'number' ? cell.toFixed(2) : cell)),
  );
  const drawings: FigureFactory[] = [];
  if (rank !== null && hasRoc(comparison, rank))
    drawings.push((theme) => createRocFigure(comparison, rank, theme));
  if (info.alignment)
    for (const measure of ENCODINGS)
      drawings.push((theme) => createDistanceScatter(comparison, measure, theme));
  drawings.push((theme) => createPcaFigure(comparison, { measure: 'pcmer', rank }, theme));
  drawings.push((theme) =>
    createDistanceHeatmap(comparison, { measure: 'pcmer', method: 'upgma', rank }, theme),
  );
  return {
    title: `Comparison of ${info.name}`,
    blocks: [
      `${pluralize(info.sequences, 'sequence')}, making ${pluralize(info.pairs, 'pair')}.`,
      { notes: info.notes },
      { title: 'AUC and correlation', table },
      ...drawings,
    ],
    methods: describeMethods(info),
    provenance: { command: 'compare', params: readComparisonParams(directory), files: info.files },
  };
}
