import { defineStore } from 'pinia';
import { computed, ref, shallowRef, watch } from 'vue';
import { toFailure, type Failure } from '../../../worker/contract/common/failure.ts';
import { pluralize } from '../../../worker/contract/common/format.ts';
import { METHOD_TITLES } from '../../../worker/contract/jobs/build.ts';
import { classifyJob } from '../../../worker/contract/jobs/classify.ts';
import { ANALYSIS_DOCUMENT, analysisDocumentSchema } from '../../../worker/contract/jobs/plan-analysis.ts';
import { useDocument } from '../../composables/document.ts';
import { launchJob } from '../../composables/job.ts';
import { fetchItems, toSample, useProjectStore } from '../../stores/project.ts';
import type { ClassifierSource } from './classifier-sources.ts';
import type { ClassifierItem, SampleItem } from '../../../worker/contract/data/project.ts';

async function obtainClassifier(source: ClassifierSource): Promise<ClassifierItem> {
  const { id } = await source.obtain();
  return (await fetchItems<ClassifierItem>('classifier')).find((item) => item.id === id)!;
}

/**
 * The analysis that is being planned or started. Its paths stay in the project until the run is queued, so
 * the plan is offered again after a build that failed or was interrupted.
 */
export const useAnalysisStore = defineStore('analysis', () => {
  const project = useProjectStore();
  const document = useDocument(ANALYSIS_DOCUMENT, analysisDocumentSchema);
  const discardPlan = () => void (document.value = { paths: [], chosenReferences: [] });
  const isStarting = ref(false);
  const failure = shallowRef<Failure>();
  watch(
    () => project.directory,
    () => (failure.value = undefined),
  );

  /** Classifies all of the project's samples. It continues if the user opens another screen. */
  async function startRun(
    source: ClassifierSource,
    { denoise, host }: { denoise: boolean; host?: ClassifierSource },
  ): Promise<void> {
    [isStarting.value, failure.value] = [true, undefined];
    try {
      const { id, name, directory, report } = await obtainClassifier(source);
      const hostItem = host && (await obtainClassifier(host));
      const samples = await fetchItems<SampleItem>('sample');
      const subject = samples.length === 1 ? samples[0].name : pluralize(samples.length, 'sample');
      await launchJob(
        classifyJob,
        { denoise, hostClassifier: hostItem?.directory, with: directory, samples: samples.map(toSample) },
        {
          title: `Classify ${subject} with ${name}`,
          outputItem: {
            kind: 'run',
            name: `${subject}, ${METHOD_TITLES[report.outcome.method]}`,
            uses: [id, ...(hostItem ? [hostItem.id] : []), ...samples.map((sample) => sample.id)],
          },
        },
      );
      discardPlan();
    } catch (error) {
      const cause = toFailure(error);
      if (cause.kind !== 'cancelled') failure.value = cause;
    } finally {
      isStarting.value = false;
    }
  }

  function addPaths(added: string[], { isReference = false } = {}): void {
    const { paths, chosenReferences } = document.value;
    document.value = {
      paths: [...new Set([...paths, ...added])],
      chosenReferences: [...chosenReferences, ...(isReference ? added : [])],
    };
  }

  function removePath(path: string): void {
    document.value = { ...document.value, paths: document.value.paths.filter((other) => other !== path) };
  }

  return {
    inputs: computed(() => document.value),
    isStarting,
    failure,
    startRun,
    addPaths,
    removePath,
    discardPlan,
  };
});
