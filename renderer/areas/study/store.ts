import { defineStore } from 'pinia';
import { computed, reactive, ref } from 'vue';
import * as z from 'zod';
import { compareNatural } from '../../../worker/contract/common/names.ts';
import { getSampleGroups, metadataSchema, NO_METADATA } from '../../../worker/contract/data/metadata.ts';
import { studySettings } from '../../../worker/contract/data/study.ts';
import { useDocument } from '../../composables/document.ts';
import { useProjectStore } from '../../stores/project.ts';
import { useRunStore } from '../../stores/run.ts';

const storedSettingsSchema = studySettings
  .pick({
    denominator: true,
    controls: true,
    groupBy: true,
    keepOrganelles: true,
    minPrevalence: true,
    where: true,
    minReads: true,
    covariates: true,
    subject: true,
    referenceGroup: true,
    distance: true,
  })
  // Keyed by run id, because each run has its own taxonomy and depth. Version 1 stored one lineage as a string.
  .extend({
    hosts: z.record(z.string(), z.union([z.string(), z.array(z.string())]).optional()).default({}),
    depths: z.record(z.string(), z.int().optional()).default({}),
  })
  .prefault({});
type StoredSettings = z.output<typeof storedSettingsSchema>;

/** The project's sample metadata, keyed by sample name, and the analysis settings of the selected run. */
export const useStudyStore = defineStore('study', () => {
  const project = useProjectStore();
  const run = useRunStore();
  const metadata = useDocument('metadata', metadataSchema.default(NO_METADATA));
  const storedSettings = useDocument('study', storedSettingsSchema);
  const createSettingModel = <Key extends keyof StoredSettings>(key: Key) =>
    computed({
      get: () => storedSettings.value[key],
      set: (value) => (storedSettings.value = { ...storedSettings.value, [key]: value }),
    });

  const samples = computed(() => run.results.map(({ info }) => info.sample));
  const getColumn = (name?: string) => metadata.value.columns.find((column) => column === name);
  /** Hides a stored value that the metadata no longer have. */
  const createValidatedModel = <Key extends keyof StoredSettings>(
    key: Key,
    validate: (value: StoredSettings[Key]) => StoredSettings[Key],
  ) =>
    computed({
      get: () => validate(storedSettings.value[key]),
      set: (value) => (createSettingModel(key).value = value),
    });
  const groupBy = createValidatedModel('groupBy', getColumn);
  const getOtherColumn = (name?: string) => (name === groupBy.value ? undefined : getColumn(name));
  const groups = computed(() => {
    const column = metadata.value.columns.indexOf(groupBy.value ?? '');
    return [...new Set(getSampleGroups(metadata.value, column).values())].sort(compareNatural);
  });
  const [hosts, depths, controls] = [
    createSettingModel('hosts'),
    createSettingModel('depths'),
    createSettingModel('controls'),
  ];
  const models = {
    groupBy,
    denominator: createSettingModel('denominator'),
    keepOrganelles: createSettingModel('keepOrganelles'),
    minPrevalence: createSettingModel('minPrevalence'),
    where: createSettingModel('where'),
    minReads: createSettingModel('minReads'),
    distance: createSettingModel('distance'),
    covariates: createValidatedModel('covariates', (names) => names.filter(getOtherColumn)),
    subject: createValidatedModel('subject', getOtherColumn),
    referenceGroup: createValidatedModel('referenceGroup', (name) =>
      groups.value.find((group) => group === name),
    ),
    exclude: computed({
      get: () => [hosts.value[run.id ?? ''] ?? []].flat(),
      set: (lineages) => (hosts.value = { ...hosts.value, [run.id!]: lineages }),
    }),
    depth: computed({
      get: () => depths.value[run.id ?? ''],
      set: (depth) => (depths.value = { ...depths.value, [run.id!]: depth }),
    }),
    features: ref<'taxa'>(),
  };
  const modelValues = reactive(models);
  const settings = computed(() => ({
    ...modelValues,
    rank: run.rank,
    abundance: run.abundance,
    // Undefined at the default, so that samples from different classifiers each keep their own threshold.
    confidence: run.threshold === run.confidenceMetric?.threshold ? undefined : run.threshold,
    controls: controls.value.filter((name) => samples.value.includes(name)),
    sampleData: metadata.value,
  }));
  /** The run's read files that the user has located elsewhere. */
  const moves = computed(() =>
    run.results
      .flatMap(({ info }) => info.lanes?.flat() ?? [])
      .map(({ path }) => ({ from: path, to: project.moves[path] ?? path }))
      .filter(({ from, to }) => from !== to),
  );

  return {
    metadata,
    ...models,
    controls,
    hasVariants: computed(() => run.results.every(({ info }) => info.variantCount !== undefined)),
    /** The values of the `groupBy` column. */
    groups,
    /** Sample names of the selected run. */
    samples,
    settings,
    /** Parameters of the study queries; undefined until the run has loaded. */
    request: computed(() =>
      run.source && samples.value.length ? { ...settings.value, ...run.source } : undefined,
    ),
    moves,
    moved: computed(() => moves.value.map(({ to }) => to)),
  };
});
