import {
  finishBatch,
  listOutputArrays,
  prepareBatch,
  type DeferredBatch,
} from '../../classifier/batch-stages.ts';
import type { Calls } from '../../classifier/calls.ts';
import type { Batch } from '../../io/batch.ts';
import { analyzeProbe } from '../../preprocess/stage.ts';
import { markForTransfer, serveApi } from '../../runtime/threads.ts';
import type { Model } from '../../learning/learner.ts';
import { ReadClassifier, type ClassifierSetup } from './read-classifier.ts';
import type { LearningSettings } from './learning.ts';
import type { Reads, Scratch } from './search.ts';

let classifier: ReadClassifier;

const api = {
  open(setup: ClassifierSetup, scratch: Scratch) {
    classifier = new ReadClassifier(setup, scratch);
  },
  fillTile: (tile: number) => classifier.search.fillTile(tile),
  async setModel(model: Model, settings: LearningSettings) {
    const { ModelPredictor } = await import('./learning.ts');
    classifier.predictor = new ModelPredictor(model, settings);
  },
  scoreHeldOutReads: (reads: Reads, heldOutByRead: number[][]) =>
    classifier.scoreHeldOutReads(reads, heldOutByRead),
  classify: (reads: Reads) => classifier.classify(reads),
  analyzeProbe,
  async prepareBatch(deferred: DeferredBatch) {
    const batch = await prepareBatch(deferred);
    return markForTransfer(batch, batch.bases, batch.ids);
  },
  finishBatch(batch: Batch, calls: Calls, hostRecords?: Uint32Array) {
    const finished = finishBatch(batch, calls, hostRecords);
    return markForTransfer(finished, ...listOutputArrays(finished));
  },
};
export type ClassifierThreadApi = typeof api;

serveApi(api);
