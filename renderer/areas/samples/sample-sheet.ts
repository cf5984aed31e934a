import { refThrottled } from '@vueuse/core';
import { computed, shallowRef, watch } from 'vue';
import { formatSampleSheet, type Discovery } from '../../../worker/contract/data/discovery.ts';
import type { Sample } from '../../../worker/contract/data/files.ts';
import type { SampleItem } from '../../../worker/contract/data/project.ts';
import { findSamplesJob, previewSamplesJob } from '../../../worker/contract/jobs/samples.ts';
import { invokeCommand } from '../../bridge.ts';
import { saveTable } from '../../composables/files.ts';
import { useJob } from '../../composables/job.ts';
import { useProjectStore } from '../../stores/project.ts';
import { createRow, createRows, type SheetRow } from './sheet-rows.ts';

/** Sufficient to estimate length and quality, and small enough to preview a plate of samples in seconds. */
export const PREVIEW_READ_COUNT = 20_000;

/** Refreshing the whole table for each sample would take quadratic time. */
const PREVIEW_REFRESH_MS = 500;

const getLanesKey = ({ lanes }: Pick<Sample, 'lanes'>) => JSON.stringify(lanes);

/** The state of a sample sheet: of the samples found in `paths` or, without them, of the project's samples. */
export function useSampleSheet(paths?: string[]) {
  const { samples: items } = useProjectStore();
  const existing = items.map(({ id, name, params }) => ({ id, name, lanes: params.lanes }));
  const rows = shallowRef<SheetRow[]>(paths ? [] : existing.map((sample) => createRow(sample)));
  const discovery = shallowRef<Discovery>();
  const findJob = useJob(findSamplesJob);
  const previewJob = useJob(previewSamplesJob);

  async function findRows(sampleSheet?: string): Promise<void> {
    const report = await findJob.start({ files: paths!, sampleSheet });
    if (!report) return;
    discovery.value = report.outcome;
    rows.value = createRows(report.outcome, existing, sampleSheet !== undefined);
  }
  if (paths) void findRows();

  const previewCache = new Map<string, { summary?: SampleItem['summary']; error?: string }>(
    items.map(({ params, summary }) => [getLanesKey(params), { summary }]),
  );
  const previewEvents = refThrottled(previewJob.events, PREVIEW_REFRESH_MS);
  const previews = computed(() => {
    for (const preview of previewJob.report.value?.outcome ?? previewEvents.value)
      previewCache.set(
        getLanesKey(preview),
        preview.failure ? { error: preview.failure.message } : { summary: preview },
      );
    return new Map(previewCache);
  });
  const getPreview = (row: SheetRow) => previews.value.get(getLanesKey(row));

  watch(rows, (currentRows) => {
    const samples = currentRows
      .filter((row) => row.isIncluded && !getPreview(row))
      .map(({ key, name, lanes }) => ({ name: name || key, lanes }));
    if (samples.length) void previewJob.start({ samples, first: PREVIEW_READ_COUNT });
  });

  const usedRows = computed(() => rows.value.filter((row) => row.isIncluded && !getPreview(row)?.error));
  /** The project's samples that the sheet does not replace. */
  const otherSamples = computed(() => {
    const usedIds = new Set(usedRows.value.map(({ id }) => id));
    return existing.filter(({ id }) => !usedIds.has(id));
  });
  const removedSamples = computed(() => (paths ? [] : otherSamples.value));
  const takenNames = computed(() =>
    Map.groupBy([...usedRows.value, ...(paths ? otherSamples.value : [])], ({ name }) => name),
  );
  const hasNameError = (row: SheetRow) =>
    row.isIncluded && (!row.name || (takenNames.value.get(row.name)?.length ?? 0) > 1);

  async function save(): Promise<void> {
    const samples = usedRows.value.map((row) => ({
      id: row.id,
      name: row.name,
      lanes: row.lanes,
      summary: getPreview(row)?.summary,
    }));
    // Deleting first frees the names of merged and split samples.
    if (removedSamples.value.length)
      await invokeCommand('deleteItems', { ids: removedSamples.value.map(({ id }) => id) });
    await invokeCommand('addSamples', { samples });
  }

  return {
    rows,
    discovery,
    findJob,
    previewJob,
    findRows,
    getPreview,
    hasNameError,
    usedRows,
    removedSamples,
    isImport: paths !== undefined,
    findNamesake: ({ name }: SheetRow) =>
      paths ? otherSamples.value.find((sample) => sample.name === name) : undefined,
    canSave: computed(
      () =>
        !findJob.running.value &&
        !previewJob.running.value &&
        usedRows.value.length > 0 &&
        !usedRows.value.some(hasNameError) &&
        // A failed edit must not remove the samples that it was made from.
        (paths !== undefined || rows.value.every((row) => !row.isIncluded || !getPreview(row)?.error)),
    ),
    save,
    exportSheet: () => saveTable('sample-sheet', formatSampleSheet(usedRows.value)),
  };
}

export type SampleSheetState = ReturnType<typeof useSampleSheet>;
