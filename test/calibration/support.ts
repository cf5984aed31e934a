import { join } from 'node:path';
import { buildClassifier } from '../../worker/pipeline/build.ts';
import { getCalledTaxon } from '../../worker/classifier/calls.ts';
import { loadMethod } from '../../worker/methods/registry.ts';
import { buildSchema } from '../../worker/contract/jobs/build.ts';
import { classifySettings } from '../../worker/contract/jobs/classify.ts';
import { REASONS } from '../../worker/contract/data/reason.ts';
import { toMinPercent } from '../../worker/contract/data/result.ts';
import { createBatch } from '../../worker/io/batch.ts';
import { readClassifier } from '../../worker/classifier/stored-classifier.ts';
import { createInMemoryReference } from '../../worker/taxonomy/reference.ts';
import { buildTree } from '../../worker/taxonomy/tree.ts';
import type { Gene } from '../support/genes.ts';
import { createTemporaryDirectory, createTestContext } from '../support/helpers.ts';

const RANKS = ['domain', 'family', 'genus', 'species'];

export function createGeneReference(genes: Gene[]) {
  const { taxonomy, taxa } = buildTree(
    genes.map(({ names }) => names.map((name, level) => [RANKS[level], name])),
  );
  return createInMemoryReference(
    taxonomy,
    taxa,
    genes.map(({ bases }) => Buffer.from(bases)),
    genes.map(({ id }) => id),
  );
}

export async function buildTestClassifier(genes: Gene[], params = {}, threads = 1) {
  const out = join(createTemporaryDirectory(), 'classifier');
  await buildClassifier(
    createGeneReference(genes),
    buildSchema.parse({ reference: ['genes'], out, ...params }),
    createTestContext({ threads }),
  );
  return readClassifier(out);
}

/** Returns the call of each read or pair, with the taxon assigned at the default threshold. */
export async function classifyReads(
  stored,
  reads: (string | string[])[],
  { threads = 1, batchSize = 1000, ...settings } = {},
) {
  const { taxonomy, directory, info } = stored;
  const method = await loadMethod(info.method);
  const classifier = await method.open(
    stored,
    classifySettings.parse({ with: directory, out: 'out', ...settings }),
    createTestContext({ threads }),
  );
  const percent = toMinPercent(classifier.confidenceMetric.threshold);
  const results = [];
  const run = {
    temporaryDirectory: createTemporaryDirectory(),
    warn() {},
    async *readBatches() {
      for (let first = 0; first < reads.length; first += batchSize) {
        const batchReads = reads.slice(first, first + batchSize);
        yield createBatch(
          batchReads.flat().map((read) => Buffer.from(read)),
          batchReads.map(() => 'read'),
          first,
        );
      }
    },
    acceptCalls(_, calls) {
      const getRow = (values, record) => [
        ...values.subarray(record * taxonomy.height, (record + 1) * taxonomy.height),
      ];
      calls.taxa.forEach((prediction, record) =>
        results.push({
          name: taxonomy.names[getCalledTaxon(taxonomy, calls, record, percent)],
          prediction: taxonomy.names[prediction],
          confidence: getRow(calls.confidence, record),
          scores: calls.scores && getRow(calls.scores, record),
          reason: REASONS[calls.reasons[record]],
        }),
      );
    },
  };
  await classifier.classify(run).finally(() => classifier.close());
  return Object.assign(results, { confidenceMetric: classifier.confidenceMetric });
}

export const computeFraction = (items, predicate) => items.filter(predicate).length / items.length;
