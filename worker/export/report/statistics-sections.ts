/** The report sections on diversity and differential abundance. */
import { formatPercent } from '../../contract/common/format.ts';
import {
  formatPValue,
  formatRank,
  isSignificant,
  type Ordination,
  type StudyDiversity,
  type TestResults,
} from '../../contract/data/statistics.ts';
import type { FigureFactory } from '../../figures/common/figure.ts';
import type { Block, Section } from '../../figures/common/section.ts';
import {
  createEffectFigure,
  createTaxonAbundanceFigure,
  createVolcanoFigure,
  summarizeContrast,
} from '../../figures/study/differential.ts';
import { createDiversityFigure } from '../../figures/study/diversity.ts';
import { createOrdinationFigure } from '../../figures/study/ordination.ts';
import { createTestSummaryCells } from '../../figures/study/tables.ts';
import { computeDifferentialAbundance, getTaxonAbundance } from '../../study/differential.ts';
import type { FeatureTable } from '../../study/feature-table.ts';

const MAX_LISTED_EFFECTS = 30;
const MAX_TAXON_FIGURES = 3;
/** Above this many rows, only significant pairwise tests are listed. */
const MAX_LISTED_TESTS = 30;

function createTestBlocks({ tests, notes }: TestResults, title: string): Block[] {
  const listed = tests.filter(
    ({ q }) => tests.length <= MAX_LISTED_TESTS || q === undefined || isSignificant({ q }),
  );
  const omission =
    'Pairs that do not differ significantly are not listed. The group-tests export has every test.';
  return [
    ...(tests.length ? [{ title, table: createTestSummaryCells(listed) }] : []),
    ...(listed.length < tests.length ? [omission] : []),
    { notes },
  ];
}

export function buildDiversitySection(diversity: StudyDiversity): Section {
  const figures = diversity.indices.map(
    (index): FigureFactory =>
      (theme) =>
        createDiversityFigure(diversity, index, theme),
  );
  return {
    title: 'Alpha diversity',
    blocks: [...figures, ...createTestBlocks(diversity, 'Tests of alpha diversity')],
    methods: diversity.methods,
  };
}

export function buildOrdinationSection(ordination: Ordination): Section {
  return {
    title: 'Beta diversity',
    blocks: [
      (theme) => createOrdinationFigure(ordination, theme),
      ...createTestBlocks(ordination, 'Tests of beta diversity'),
    ],
    methods: ordination.methods,
  };
}

export function buildDifferentialSection(table: FeatureTable): Section {
  const { contrasts, notes, methods } = computeDifferentialAbundance(table);
  const blocks = contrasts.flatMap((contrast): Block[] => {
    const significant = contrast.effects.filter(isSignificant);
    if (significant.length === 0 && contrasts.length > 1) return [summarizeContrast(contrast)];
    const rows = significant
      .slice(0, MAX_LISTED_EFFECTS)
      .map(({ label, meanFraction, log2FoldChange, standardError, p, q }) => [
        label,
        formatPercent(meanFraction, 2),
        log2FoldChange.toFixed(2),
        standardError.toFixed(2),
        formatPValue(p),
        formatPValue(q),
      ]);
    const header = ['Taxon', 'Mean abundance', 'log2 fold change', 'Standard error', 'p', 'q'];
    const scope =
      rows.length < significant.length ? `The ${rows.length} most significant taxa` : 'Significant taxa';
    return [
      (theme) => createEffectFigure(contrast, theme),
      (theme) => createVolcanoFigure(contrast, theme),
      ...(rows.length ? [{ title: `${scope}, ${contrast.name}`, table: [header, ...rows] }] : []),
      ...significant.slice(0, contrasts.length > 1 ? 1 : MAX_TAXON_FIGURES).map(
        (effect): FigureFactory =>
          (theme) =>
            createTaxonAbundanceFigure(
              getTaxonAbundance(table, effect.lineage),
              effect,
              contrast.name,
              theme,
            ),
      ),
    ];
  });
  return {
    title: `Differential abundance by ${formatRank(table.rank)}`,
    blocks: [{ notes }, ...blocks],
    methods: methods || undefined,
  };
}
