import { ref } from 'vue';
import {
  exportJob,
  FORMATS,
  isDirectoryOutput,
  type exportSchema,
  type FormatName,
} from '../../../worker/contract/jobs/export.ts';
import { chooseOutput, type SavedOutput } from '../../composables/files.ts';
import { useJob, type JobInput } from '../../composables/job.ts';
import { useRunStore } from '../../stores/run.ts';
import { useStudyStore } from './store.ts';

export type ExportOptions = Partial<JobInput<typeof exportSchema>>;

/** Exports the selected run with the current settings. `<ExportStatus>` shows the job's progress. */
export function useExport() {
  const run = useRunStore();
  const study = useStudyStore();
  const job = useJob(exportJob);
  const saved = ref<SavedOutput>();

  function buildParams(format: FormatName, options: ExportOptions) {
    const { allRanks, excludesTaxa, prefersVariants } = FORMATS[format];
    return {
      ...study.settings,
      ...(allRanks && { rank: undefined }),
      ...(!excludesTaxa && { exclude: [], minPrevalence: 0, denominator: undefined }),
      ...(prefersVariants && { features: study.features ?? ('sequences' as const) }),
      results: [run.item!.directory],
      format,
      moved: study.moved,
      ...options,
    };
  }

  /** Prompts for the output path and exports. `name` is the suggested file name, without an extension. */
  async function saveExport(
    format: FormatName,
    options: ExportOptions = {},
    name = `${run.item!.name} ${format}`,
  ) {
    const extension = options.csv ? 'csv' : FORMATS[format].extension;
    const isDirectory = isDirectoryOutput(format, study.samples.length);
    const out = await chooseOutput(isDirectory ? name.replaceAll('.', '') : `${name}.${extension}`);
    if (!out) return;
    saved.value = undefined;
    // The save dialog has already confirmed overwriting.
    const report = await job.start(
      { ...buildParams(format, options), out, overwrite: true },
      { title: `Export ${name}` },
    );
    if (!report) return;
    const { files, failures } = report.outcome;
    const warnings = [...report.notes, ...failures.map(({ message }) => `Left out: ${message}`)];
    saved.value = { path: out, files: isDirectory ? files : undefined, warnings };
  }

  return { job, saved, paramsFor: buildParams, saveExport };
}
