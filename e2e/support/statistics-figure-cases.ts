/** The statistical figures, with long names, 12 groups and 200 samples. */
import { simulateCommunities, toFeatureTable } from '../../bench/generated/communities.ts';
import { LIGHT } from '../../worker/figures/common/theme.ts';
import {
  createEffectFigure,
  createTaxonAbundanceFigure,
  createVolcanoFigure,
} from '../../worker/figures/study/differential.ts';
import { createDiversityFigure, createRarefactionFigure } from '../../worker/figures/study/diversity.ts';
import { createOrdinationFigure } from '../../worker/figures/study/ordination.ts';
import { Random } from '../../worker/runtime/random.ts';
import { computeDifferentialAbundance, getTaxonAbundance } from '../../worker/study/differential.ts';
import { computeStudyDiversity } from '../../worker/study/diversity.ts';
import { computeOrdination } from '../../worker/study/ordination.ts';
import { GENERA, GROUPS } from './figure-data.ts';

function createStudy(sampleCount: number, groups: string[]) {
  const communities = simulateCommunities(new Random(1), {
    sampleCount,
    taxonCount: 100,
    changedFraction: 0.3,
    log2FoldChange: 4,
  });
  const { table, settings } = toFeatureTable(communities, { permutations: 99 });
  table.rows.forEach((row, index) => (row.label = GENERA[index]));
  table.samples.forEach((sample, index) => {
    sample.name = `Caecum_mouse_${100 + index}_day14`;
    sample.group = table.variables.tested.values[index] = groups[index % groups.length];
  });
  return { table, settings };
}

function createContrast(groups = GROUPS.slice(0, 2)) {
  const { table } = createStudy(200, groups);
  return { table, contrast: computeDifferentialAbundance(table).contrasts[0] };
}

function createOrdinationCase(sampleCount: number, groups: string[]) {
  const { table, settings } = createStudy(sampleCount, groups);
  const names = sampleCount > 9 ? [] : table.samples.map(({ name }) => name);
  return {
    figure: createOrdinationFigure(computeOrdination(table, settings), LIGHT),
    labels: [...groups, ...names, 'PERMANOVA'],
  };
}

function createDiversity() {
  const { table, settings } = createStudy(200, GROUPS);
  return computeStudyDiversity(table, settings);
}

export const STATISTICS_FIGURE_CASES = {
  diversity: () => ({
    figure: createDiversityFigure(createDiversity(), 'shannon', LIGHT),
    labels: [...GROUPS, 'Kruskal-Wallis'],
  }),
  rarefaction: () => ({ figure: createRarefactionFigure(createDiversity(), LIGHT), labels: GROUPS }),
  'pcoa-9': () => createOrdinationCase(9, GROUPS.slice(0, 3)),
  'pcoa-200': () => createOrdinationCase(200, GROUPS),
  effects() {
    const { contrast } = createContrast();
    return {
      figure: createEffectFigure(contrast, LIGHT),
      labels: contrast.effects.slice(0, 10).map(({ label }) => label),
    };
  },
  volcano() {
    const { contrast } = createContrast();
    return {
      figure: createVolcanoFigure(contrast, LIGHT),
      labels: contrast.effects.slice(0, 5).map(({ label }) => label),
    };
  },
  'taxon-points'() {
    const { table, contrast } = createContrast(GROUPS);
    const [effect] = contrast.effects;
    return {
      figure: createTaxonAbundanceFigure(
        getTaxonAbundance(table, effect.lineage),
        effect,
        contrast.name,
        LIGHT,
      ),
      labels: GROUPS,
    };
  },
};
