/** Every figure, with long names, 12 groups and 200 samples. `labels` must each appear whole. */
import { createIndexSizeFigure, createMatchRateFigure } from '../../worker/figures/classifier/cometa.ts';
import { createThresholdFigure } from '../../worker/figures/classifier/report-card.ts';
import { createTaxonColourScale } from '../../worker/figures/common/taxon-colours.ts';
import { LIGHT } from '../../worker/figures/common/theme.ts';
import { createDistanceHeatmap } from '../../worker/figures/comparison/heatmap.ts';
import { createPcaFigure, DEFAULT_VIEWPOINT } from '../../worker/figures/comparison/pca.ts';
import { createPcmerVectorFigure } from '../../worker/figures/comparison/pcmer-vectors.ts';
import { createRocFigure } from '../../worker/figures/comparison/roc.ts';
import { createDistanceScatter } from '../../worker/figures/comparison/scatter.ts';
import { createCoverageFigure } from '../../worker/figures/study/coverage.ts';
import { createRunComparisonFigure } from '../../worker/figures/study/run-comparison.ts';
import { createLengthFigure, createQualityFigure } from '../../worker/figures/study/read-qc.ts';
import { createSankeyFigure } from '../../worker/figures/study/sankey.ts';
import { createCompositionFigure } from '../../worker/figures/study/stacked-bars.ts';
import { createSunburstFigure } from '../../worker/figures/study/sunburst.ts';
import { createTaxonHeatmap } from '../../worker/figures/study/taxon-heatmap.ts';
import { createConfusionFigure } from '../../worker/figures/validation/confusion.ts';
import {
  createPrecisionSensitivityFigure,
  createScoreByKFigure,
  createVectorMemoryFigure,
} from '../../worker/figures/validation/curves.ts';
import { createMemoryFigure } from '../../worker/figures/validation/memory.ts';
import {
  createComparison,
  createConfusion,
  createFlow,
  createLengthBand,
  createSampleQc,
  createSunburstData,
  createTaxonTable,
  createValidationRuns,
  createRange,
  GENERA,
  GROUPS,
} from './figure-data.ts';
import { STATISTICS_FIGURE_CASES } from './statistics-figure-cases.ts';

const colours = createTaxonColourScale([]);
const listNames = (items) => items.map(({ name }) => name);

function createStudyCases(sampleCount: number, groupCount: number) {
  const table = createTaxonTable(sampleCount, groupCount);
  const labels = [...listNames(table.samples), ...GROUPS.slice(0, groupCount)];
  return {
    [`bars-${sampleCount}`]: () => ({
      figure: createCompositionFigure(table, colours, LIGHT),
      labels: [...labels, ...GENERA.slice(0, 12)],
    }),
    [`heatmap-${sampleCount}`]: () => ({
      figure: createTaxonHeatmap(table, LIGHT),
      labels: [...labels, ...GENERA.slice(0, 30)],
    }),
  };
}

export const FIGURE_CASES = {
  ...createStudyCases(14, 6),
  ...createStudyCases(200, 12),
  ...STATISTICS_FIGURE_CASES,
  sankey() {
    const flow = createFlow();
    return { figure: createSankeyFigure(flow, colours, LIGHT), labels: listNames(flow.nodes) };
  },
  sunburst: () => ({
    figure: createSunburstFigure(createSunburstData(), colours, LIGHT),
    labels: GENERA.slice(0, 30),
  }),
  'two-runs'() {
    const taxa = GENERA.slice(0, 15).map((label, index) => ({
      label,
      lineage: label,
      reads: [index, 20 - index],
    }));
    const names = [`PC-mer on ${GROUPS[0]}`, `CoMeta on ${GROUPS[1]}`];
    const figure = createRunComparisonFigure({ rank: 'genus', samples: [], reads: [200, 200], taxa }, names);
    return { figure, labels: [...GENERA.slice(0, 15), ...names] };
  },
  confusion: () => ({ figure: createConfusionFigure(createConfusion(100), LIGHT), labels: GENERA }),
  'confusion-small': () => ({
    figure: createConfusionFigure(createConfusion(5), LIGHT),
    labels: GENERA.slice(0, 5),
  }),
  'score-by-k': () => ({
    figure: createScoreByKFigure(createValidationRuns(), 'accuracy'),
    labels: ['Accuracy'],
  }),
  'precision-sensitivity': () => ({
    figure: createPrecisionSensitivityFigure(createValidationRuns(), 'k'),
    labels: ['k = 6', 'k = 12'],
  }),
  'vector-memory': () => ({ figure: createVectorMemoryFigure(createValidationRuns()), labels: ['Accuracy'] }),
  memory: () => ({
    figure: createMemoryFigure(
      createRange(50).map((seconds) => ({ seconds, bytes: 1e8 * seconds })),
      LIGHT,
    ),
    labels: ['Seconds'],
  }),
  tree() {
    const comparison = createComparison();
    return {
      figure: createDistanceHeatmap(comparison, { measure: 'pcmer', method: 'upgma', rank: 'genus' }, LIGHT),
      labels: comparison.ids,
    };
  },
  pca: () => ({
    figure: createPcaFigure(createComparison(), { measure: 'pcmer', rank: 'genus' }, LIGHT),
    labels: GENERA.slice(0, 40),
  }),
  'pca-3d': () => ({
    figure: createPcaFigure(
      createComparison(),
      { measure: 'pcmer', rank: 'family', viewpoint: DEFAULT_VIEWPOINT },
      LIGHT,
    ),
    labels: ['PC1', 'PC2', 'PC3'],
  }),
  quality: () => ({
    figure: createQualityFigure(createSampleQc(), 0, LIGHT),
    labels: ['Other samples', 'Phred score'],
  }),
  lengths: () => ({ figure: createLengthFigure(createSampleQc(), LIGHT), labels: ['Length (bases)'] }),
  roc: () => ({ figure: createRocFigure(createComparison(), 'genus', LIGHT), labels: ['AUC 0.900'] }),
  scatter: () => ({
    figure: createDistanceScatter(createComparison(), 'pcmer', LIGHT),
    labels: ['Pearson 0.950, Spearman 0.940'],
  }),
  vectors: () => ({
    figure: createPcmerVectorFigure(
      'gene',
      createRange(3).map(() => createRange(256).map((index) => index % 7)),
      LIGHT,
    ),
    labels: ['Amino (M) or keto (K)'],
  }),
  'index-size': () => ({
    figure: createIndexSizeFigure(
      [15, 18, 21, 24, 27, 30].map((k) => ({ k, kmers: 1e9, bytes: 1e7 * k, separateBytes: 1e7 * k + 1e6 })),
      LIGHT,
    ),
    labels: ['k = 15', 'k = 30'],
  }),
  coverage: () => ({
    figure: createCoverageFigure(
      {
        genomeLength: 5_400_000,
        genome: {
          name: 'GCF_000240185.1',
          observedPercents: createRange(128).map((bin) => bin % 90),
          expectedPercent: 45,
        },
      },
      'Klebsiella quasipneumoniae subsp. similipneumoniae',
      LIGHT,
    ),
    labels: ['Position (Mbp)'],
  }),
  'match-rates': () => ({ figure: createMatchRateFigure(createRange(20), LIGHT), labels: ['5–10%'] }),
  thresholds: () => ({
    figure: createThresholdFigure(createLengthBand(), 'genus', 0.8, LIGHT),
    labels: ['Precision', 'Sensitivity'],
  }),
};
