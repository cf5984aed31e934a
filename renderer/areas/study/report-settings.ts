import { computed, ref } from 'vue';
import { compareJob } from '../../../worker/contract/jobs/compare.ts';
import { exportJob, REPORT_PARTS, getDefaultReportParts } from '../../../worker/contract/jobs/export.ts';
import { validateJob } from '../../../worker/contract/jobs/validate.ts';
import { chooseOutput, savePdf } from '../../composables/files.ts';
import { useProjectStore } from '../../stores/project.ts';
import { useRunStore } from '../../stores/run.ts';
import { useExport } from './exporting.ts';
import { useStudyStore } from './store.ts';

/** The choices for the selected run's report, and saving it as a PDF. */
export function useReportSettings() {
  const project = useProjectStore();
  const run = useRunStore();
  const study = useStudyStore();
  const exporter = useExport();
  const title = computed({
    get: () => run.choices.reportTitle ?? project.name,
    set: (reportTitle) => (run.choices = { reportTitle }),
  });
  const sections = computed({
    get: () =>
      run.choices.reportSections
        ? REPORT_PARTS.filter((part) => run.choices.reportSections!.includes(part))
        : getDefaultReportParts(study.samples.length, study.groupBy !== undefined),
    set: (reportSections) => (run.choices = { reportSections }),
  });
  // A chosen experiment or run may have been deleted since.
  const include = computed({
    get: () =>
      experiments.value
        .map(({ directory }) => directory)
        .filter((directory) => run.choices.reportExperiments?.includes(directory)),
    set: (reportExperiments) => (run.choices = { reportExperiments }),
  });
  const against = computed({
    get: () => otherRuns.value.find(({ value }) => value === run.choices.reportOtherRun)?.value,
    set: (reportOtherRun) => (run.choices = { reportOtherRun }),
  });
  const fullPaths = ref(false);
  const printing = ref(false);

  const experiments = computed(() => [
    ...project.getExperiments(validateJob),
    ...project.getExperiments(compareJob),
  ]);
  const otherRuns = computed(() =>
    project.runs
      .filter(({ id }) => id !== run.id)
      .map(({ directory, name }) => ({ value: directory, label: name })),
  );
  const name = computed(() => title.value.trim() || 'Report');
  const options = computed(() => ({
    title: title.value.trim() || undefined,
    sections: sections.value,
    fullPaths: fullPaths.value,
    include: include.value,
    against: against.value,
    colours: run.ownColours,

    classifier: project.classifiers.find(
      ({ report }) => report.outcome.id === run.results[0]?.info.classifier?.id,
    )?.directory,
  }));

  async function printReport(): Promise<void> {
    const path = await chooseOutput(`${name.value}.pdf`);
    if (!path) return;
    [printing.value, exporter.saved.value] = [true, undefined];
    try {
      await savePdf(exportJob, exporter.paramsFor('report', options.value), path);
      exporter.saved.value = { path };
    } finally {
      printing.value = false;
    }
  }

  return {
    exporter,
    title,
    sections,
    include,
    against,
    fullPaths,
    printing,
    experiments,
    otherRuns,
    name,
    options,
    printReport,
  };
}
