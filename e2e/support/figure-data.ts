/** Data for figures, with names as long as users' names are. */
import { formatLineage, getTaxonPath } from '../../worker/contract/data/taxonomy.ts';
import { Random } from '../../worker/runtime/random.ts';
import { buildTree } from '../../worker/taxonomy/tree.ts';

export const createRange = (length: number) => Array.from({ length }, (_, index) => index);

export const GROUPS = ['High-fat diet', 'Low-fat control diet', 'Germ-free, high-fibre diet'].flatMap(
  (diet) => ['vehicle', 'metformin 250 mg/kg', 'β-glucan', 'vancomycin'].map((drug) => `${diet} + ${drug}`),
);

const GENUS_STEMS = [
  'Lachnospiraceae NK4A136 group',
  'Bacillus',
  'Allorhizobium-Neorhizobium-Pararhizobium-Rhizobium',
  'Escherichia-Shigella',
];
export const GENERA = createRange(100).map((index) => `${GENUS_STEMS[index % 4]} ${100 + index}`);

const createLineage = (genus: number): [string, string][] => [
  ['domain', 'Bacteria'],
  ['phylum', `Verrucomicrobiota ${genus >> 5}`],
  ['class', `Gammaproteobacteria ${genus >> 4}`],
  ['order', `Peptostreptococcales-Tissierellales ${genus >> 3}`],
  ['family', `[Eubacterium] coprostanoligenes group ${genus >> 2}`],
  ['genus', GENERA[genus]],
];

/** Groups have very different sizes, and some have one sample. */
export function createTaxonTable(sampleCount: number, groupCount: number) {
  const random = new Random(1);
  const getGroup = (sample: number) =>
    Math.min(
      groupCount - 1,
      sample < 4 ? sample : 4 + Math.floor(((sample - 4) * (groupCount - 4)) / (sampleCount - 4)),
    );
  const rows = GENERA.slice(0, 40).map((label, index) => ({
    kind: 'taxon',
    label,
    rank: 'genus',
    lineage: `Bacteria;${label}`,
    counts: Float64Array.from(createRange(sampleCount), () => random.nextInt(Math.ceil(2000 / (index + 1)))),
    isInDenominator: true,
    meanFraction: 0.1,
    controlReads: 0,
    contaminant: false,
  }));
  const samples = createRange(sampleCount).map((sample) => {
    const total = rows.reduce((sum, { counts }) => sum + counts[sample], 0);
    return {
      name: `Cohort2_caecum_mouse_${1000 + sample}_day14`,
      group: GROUPS[getGroup(sample)],
      control: false,
      reads: total,
      total,
    };
  });
  return { rank: 'genus', denominator: 'classified reads', groupBy: 'treatment', samples, rows };
}

export function createSunburstData(genusCount = 30) {
  const { taxonomy, taxa } = buildTree(createRange(genusCount).map(createLineage));
  const clade = new Float64Array(taxonomy.names.length);
  taxa.forEach((taxon, genus) => {
    for (const ancestor of new Set([0, ...getTaxonPath(taxonomy, taxon)]))
      clade[ancestor] += 40 + Math.floor(400 / (genus + 1));
  });
  return { subject: 'all samples', taxonomy, counts: { clade, unclassified: 200 }, rank: 'genus' };
}

export function createFlow() {
  const { taxonomy, counts } = createSunburstData(14);
  const nodes = taxonomy.names.slice(1).map((name, index) => ({
    name,
    rank: taxonomy.ranks[index + 1],
    lineage: formatLineage(taxonomy, index + 1),
    level: taxonomy.depths[index + 1] - 1,
    parent: taxonomy.parents[index + 1] - 1,
    reads: counts.clade[index + 1],
  }));
  return { sample: 'gut', reads: counts.clade[0], nodes };
}

export function createConfusion(taxonCount: number) {
  const taxa = createRange(taxonCount).map((genus) => ({
    name: GENERA[genus],
    lineage: createLineage(genus)
      .map(([, name]) => name)
      .join(';'),
    reads: 100,
  }));
  const confusion = createRange(taxonCount).flatMap((truth) => [
    [truth, truth, 90],
    [truth, truth % 5 ? -1 : (truth + 1) % taxonCount, 10],
  ]);
  return { taxa, confusion, rank: 'genus', show: 'shares' };
}

export function createValidationRuns() {
  const spread = {
    accuracy: 0,
    precision: 0,
    recall: 0,
    f1: 0,
    sensitivity: 0,
    precisionOfClassified: 0,
    classified: 0,
  };
  return ['lr', 'gnb', 'lda', 'mlp', 'dt', 'svc', 'nc-mean', 'nc-median'].flatMap((model, index) =>
    [6, 8, 10, 12].map((k) => ({
      ...spread,
      id: `${model}-${k}`,
      method: 'pcmer',
      encoding: 'pcmer',
      model,
      k,
      matchCutoff: 10 * index,
      rank: 'genus',
      accuracy: k / 13 - index / 50,
      classified: 1,
      sensitivity: 0.9 - index ** 2 / 200 - k / 500,
      precisionOfClassified: 0.9 + index / 100 + k / 1000,
      spread,
      protocol: { summary: '', strand: 'both' },
      vectors: { width: 3 * 2 ** k, denseBytes: 1e4 * 2 ** k, usedBytes: 1e5 * k },
    })),
  );
}

export function createComparison() {
  const random = new Random(2);
  const sequences = createRange(100);
  const { taxonomy, taxa } = buildTree(sequences.map((sequence) => createLineage(sequence % 40)));
  const heatmap = {
    rows: sequences.map((sequence) => ({ sequence, count: 1 })),
    cells: sequences.map((row) => sequences.map((column) => 100 * Math.abs(row - column))),
    forks: sequences.slice(1).map((row) => [10_000 - 100 * row, row - 1, 10_100 - 100 * row, row, 10_000]),
  };
  const points = sequences.map((a) => ({
    a,
    b: 0,
    dissimilarity: a / 400,
    distance: 20 * a + random.nextInt(200),
    pairs: 1,
  }));
  const view = {
    rocs: [
      {
        rank: 'genus',
        auc: 0.9,
        points: [
          [0, 0],
          [0.1, 0.8],
          [1, 1],
        ],
      },
    ],
    heatmaps: { upgma: heatmap },
    scatter: { points, line: { intercept: 100, slope: 8000 } },
    pca: [0.4, 0.2, 0.1].map((explained) => ({
      explained,
      coordinates: sequences.map(() => 50 * explained * (random.nextFloat() - 0.5)),
    })),
  };
  return {
    info: {
      measures: { pcmer: { pearson: 0.95, spearman: 0.94 } },
      pairs: 4950,
      alignment: { pairs: 4950, sampled: false },
    },
    taxonomy,
    taxa: [...taxa],
    ids: sequences.map((sequence) => `GCF_000${100 + sequence}845.2_contig_17`),
    views: { pcmer: view },
  };
}

export function createLengthBand() {
  const counts = createRange(101).map((percent) => 1000 - 9 * percent);
  return {
    title: '250 bases',
    reads: 1000,
    ranks: [
      {
        rank: 'genus',
        known: 900,
        novel: 100,
        classifiedCounts: counts,
        correctCounts: counts.map((count) => 0.9 * count),
        classifiedNovelCounts: counts.map((count) => count / 20),
      },
    ],
  };
}

/** 200 samples, of which the first 12 stand out. */
export function createSampleQc() {
  const positions = createRange(250).map((index) => index + 1);
  return createRange(200).map((sample) => {
    const means = positions.map((position) => 38 - (position / 250) ** 3 * (sample < 12 ? 12 + sample : 5));
    return {
      name: `${GROUPS[sample % GROUPS.length]} ${sample + 1}`,
      isPaired: true,
      flags: sample < 12 ? ['low quality'] : [],
      qc: {
        qualities: [{ positions, means, lowerQuartiles: means, upperQuartiles: means }],
        lengths: createRange(30).map((index) => [400 + index, 1 + (index % 7)]),
      },
    };
  });
}
