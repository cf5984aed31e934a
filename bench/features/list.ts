/** Every feature as a job, which both front ends can run. Those of `CLI_ONLY_KINDS` are the command line's alone. */
import type { OutputItemSpec } from '../../worker/contract/data/project.ts';
import type { Inputs } from './inputs.ts';

export interface Feature {
  title: string;
  kind:
    | 'inspect'
    | 'build'
    | 'classify'
    | 'export'
    | 'validate'
    | 'compare'
    | 'sizes'
    | 'encode'
    | 'denoise'
    | 'import'
    | 'pack-classifier'
    | 'unpack-classifier';
  /** The feature whose output directory this one runs in again, without clearing it. */
  repeats?: string;
  /**
   * `getOutputDirectory` returns the directory that an earlier feature wrote. A classification lists `reads`
   * instead of samples.
   */
  params(inputs: Inputs, getOutputDirectory: (feature: string) => string): Record<string, unknown>;
}

export const CLI_ONLY_KINDS: Feature['kind'][] = ['encode', 'denoise'];

/** The kind of project item that a job creates, and the screen that shows it. */
export const OUTPUT_SCREENS: Partial<
  Record<Feature['kind'], { outputItem: OutputItemSpec['kind']; screen: string }>
> = {
  build: { outputItem: 'classifier', screen: 'Classifiers' },
  classify: { outputItem: 'run', screen: 'Results' },
  import: { outputItem: 'run', screen: 'Results' },
  'unpack-classifier': { outputItem: 'classifier', screen: 'Classifiers' },
  validate: { outputItem: 'experiment', screen: 'Validate' },
  compare: { outputItem: 'experiment', screen: 'Compare' },
};

const defineBuild = (title: string, file: keyof Inputs, settings = {}): Feature => ({
  title,
  kind: 'build',
  params: (inputs) => ({ reference: [inputs[file]], ...settings }),
});

const defineClassification = (
  title: string,
  file: keyof Inputs,
  classifier: string,
  settings = {},
): Feature => ({
  title,
  kind: 'classify',
  params: (inputs, getOutputDirectory) => ({
    reads: [inputs[file]],
    with: getOutputDirectory(classifier),
    ...settings,
  }),
});

const defineExport = (title: string, run: string, settings: object): Feature => ({
  title,
  kind: 'export',
  params: (_, getOutputDirectory) => ({ results: [getOutputDirectory(run)], ...settings }),
});

const defineGroupExport = (
  format: string,
  subject: string,
  run: string,
  metadata: keyof Inputs,
): Feature => ({
  title: `Export \`${format}\` of ${subject}`,
  kind: 'export',
  params: (inputs, getOutputDirectory) => ({
    results: [getOutputDirectory(run)],
    format,
    metadata: inputs[metadata],
    groupBy: 'group',
  }),
});

const defineAnalysis = (title: string, kind: Feature['kind'], settings = {}): Feature => ({
  title,
  kind,
  params: ({ studied }) => ({ reference: [studied], ...settings }),
});

/** A feature comes after those whose directories it reads. */
export const FEATURES: Record<string, Feature> = {
  'inspect-genes': {
    title: 'Inspect 16S genes',
    kind: 'inspect',
    params: ({ genes }) => ({ files: [genes] }),
  },
  'inspect-reads': {
    title: 'Inspect amplicons',
    kind: 'inspect',
    params: ({ amplicons }) => ({ files: [amplicons] }),
  },
  neighbours: defineBuild('Build PC-mer on 16S genes', 'genes'),
  learner: defineBuild('Build PC-mer, `lr`', 'studied', { model: 'lr' }),
  marker: defineBuild('Build CoMeta on 16S genes', 'genes', { method: 'cometa' }),
  panel: defineBuild('Build CoMeta on genomes', 'genomes'),
  host: defineBuild('Build CoMeta on the host', 'host'),
  pack: {
    title: 'Pack the PC-mer classifier',
    kind: 'pack-classifier',
    params: (_, getOutputDirectory) => ({ directory: getOutputDirectory('neighbours') }),
  },
  unpack: {
    title: 'Unpack it',
    kind: 'unpack-classifier',
    params: (_, getOutputDirectory) => ({ file: getOutputDirectory('pack') }),
  },
  sizes: {
    title: 'Index size at six k, 16S genes',
    kind: 'sizes',
    params: ({ genes }) => ({ reference: [genes] }),
  },
  study: defineClassification('Classify amplicons, PC-mer', 'amplicons', 'neighbours'),
  'learner-study': defineClassification('Classify amplicons, `lr`', 'amplicons', 'learner'),
  'marker-study': defineClassification('Classify amplicons, CoMeta', 'amplicons', 'marker'),
  variants: defineClassification('Denoise and classify amplicons, PC-mer', 'amplicons', 'neighbours', {
    denoise: true,
  }),
  'marker-variants': defineClassification('Denoise and classify amplicons, CoMeta', 'amplicons', 'marker', {
    denoise: true,
  }),
  denoise: {
    title: 'Denoise amplicons',
    kind: 'denoise',
    params: ({ amplicons }) => ({ reads: [amplicons] }),
  },
  'tiny-study': defineClassification('Classify tiny samples, PC-mer', 'tinySamples', 'neighbours'),
  'tiny-marker-study': defineClassification('Classify tiny samples, CoMeta', 'tinySamples', 'marker'),
  'tiny-repeat': {
    ...defineClassification('Repeat the finished run of tiny samples', 'tinySamples', 'neighbours'),
    repeats: 'tiny-study',
  },
  counts: {
    title: 'Classify a count table, PC-mer',
    kind: 'classify',
    params: ({ asvs, counts }, getOutputDirectory) => ({
      reads: [asvs],
      counts,
      with: getOutputDirectory('neighbours'),
    }),
  },
  import: { title: 'Import Kraken reports', kind: 'import', params: ({ reports }) => ({ files: [reports] }) },
  shotgun: defineClassification('Classify shotgun reads', 'shotgun', 'panel'),
  'host-removal': {
    title: 'Classify shotgun reads, removing the host',
    kind: 'classify',
    params: ({ shotgun }, getOutputDirectory) => ({
      reads: [shotgun],
      with: getOutputDirectory('panel'),
      hostClassifier: getOutputDirectory('host'),
    }),
  },
  sharded: defineClassification('Classify amplicons on genomes, 1 GB cap', 'amplicons', 'panel', {
    memory: '1G',
  }),
  table: defineExport('Export the study’s table', 'study', { format: 'table' }),
  xlsx: defineExport('Export the study’s workbook', 'study', { format: 'xlsx' }),
  report: defineExport('Export the study’s report', 'study', { format: 'report' }),
  'tiny-table': defineExport('Export the tiny samples’ table', 'tiny-study', { format: 'table' }),
  'import-table': defineExport('Export the imported table', 'import', { format: 'table' }),
  ...Object.fromEntries(
    ['differential', 'group-tests', 'phyloseq'].map((format) => [
      format,
      defineGroupExport(format, 'the variants', 'variants', 'metadata'),
    ]),
  ),
  ...Object.fromEntries(
    ['report', 'group-tests', 'biom'].map((format) => [
      `counts-${format}`,
      defineGroupExport(format, 'the count table', 'counts', 'countsMetadata'),
    ]),
  ),
  profile: defineExport('Export the shotgun profile', 'shotgun', { format: 'profile' }),
  calls: defineExport('Export each shotgun read’s call', 'shotgun', { format: 'reads' }),
  sequences: defineExport('Save one species’ reads', 'shotgun', { format: 'sequences', taxon: 'Species0' }),
  validate: defineAnalysis('Validate `lr`', 'validate'),
  'validate-cometa': defineAnalysis('Validate CoMeta', 'validate', { method: ['cometa'] }),
  compare: defineAnalysis('Compare, with alignment', 'compare', { align: true, tables: false }),
  encode: { title: 'Encode', kind: 'encode', params: ({ studied }) => ({ file: studied }) },
};
