/** Runs the preprocessing stage alone on one sample's files, and prints its counts. */
import { readSample } from '../../worker/io/reads.ts';
import { addTrimCounts, preprocessReads } from '../../worker/preprocess/preprocessor.ts';
import { planPreprocessStage } from '../../worker/preprocess/stage.ts';

const sample = { lanes: [process.argv.slice(2)] };
const { qc } = await planPreprocessStage(sample, {});
for await (const batch of readSample(sample, { qualities: true }))
  addTrimCounts(qc.counts, preprocessReads(qc.plan, batch));
console.log(JSON.stringify(qc.counts));
