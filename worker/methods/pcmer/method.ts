import { join } from 'node:path';
import type { Method } from '../../classifier/method.ts';
import { DEFAULT_THRESHOLD } from '../calibration/calibration.ts';
import { runTask } from '../../runtime/concurrency.ts';
import { Heap } from '../../runtime/heap.ts';
import type { Model } from '../../learning/learner.ts';
import { readLargeArrays } from '../../storage/array-file.ts';
import { readDocuments } from '../../storage/documents.ts';
import { allocateIndex } from './feature-index.ts';
import { getCacheBytes } from './dereplicating-classifier.ts';
import { SampleClassifier } from './sample-classifier.ts';
import { assertPoolFits, startClassifierPool } from './classifier-pool.ts';
import type { Library } from './library.ts';
import { MATCH_CUTOFF } from './prior-distance.ts';
import { INDEX_FILE, LIBRARY_FILE, MODEL_FILE, pcmerSettingsSchema, SETTINGS_DOCUMENT } from './stored.ts';

export default {
  build: async (...args) => (await import('./build.ts')).buildPcmerClassifier(...args),

  async open({ directory, taxonomy, info }, { rule }, context) {
    const settings = readDocuments(directory, 'classifier', (documents) =>
      documents.readRequired(SETTINGS_DOCUMENT, pcmerSettingsSchema),
    );
    const { learning, calibration } = settings;
    assertPoolFits(info.bytes, context);
    const heap = new Heap();
    const library = await readLargeArrays<Library>(join(directory, LIBRARY_FILE), heap);
    const model = learning && {
      learner: learning.learner,
      arrays: await readLargeArrays<Model['arrays']>(join(directory, MODEL_FILE), new Heap()),
    };
    const stored = settings.hasStoredIndex
      ? await readLargeArrays<{ tiles: Uint8Array }>(join(directory, INDEX_FILE), heap)
      : undefined;
    const index = allocateIndex(library, settings.index, heap, stored?.tiles);
    const acceptsAnyMatch = rule === 'paper';
    const pool = await startClassifierPool(
      { index, taxonomy, taxa: library.taxa, calibration, acceptsAnyMatch },
      heap,
      context,
      // A growing buffer is briefly in memory twice.
      2 * getCacheBytes(),
    );
    if (model) await pool.runOnEachThread((thread) => thread.setModel(model, learning));
    const sampleClassifier = new SampleClassifier(pool, taxonomy.height);
    const threshold = calibration ? DEFAULT_THRESHOLD : MATCH_CUTOFF;
    return {
      confidenceMetric: {
        measure: calibration ? 'probability' : 'match-rate',
        threshold: acceptsAnyMatch ? 0 : threshold,
      },
      // A tiny sample occupies one thread, and none while its result is written.
      concurrentSampleCount: pool.size > 1 ? pool.size + 1 : 1,
      analyzeProbe: (...request) => runTask(pool, (thread) => thread.analyzeProbe(...request)),
      async classify(run) {
        await sampleClassifier.classifySample(run);
        return {};
      },
      close: () => pool.close(),
    };
  },
} satisfies Method;
