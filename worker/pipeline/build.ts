import { randomUUID } from 'node:crypto';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { RECOMMENDED_METHOD, type BuildParams, type ClassifierInfo } from '../contract/jobs/build.ts';
import { collectWarnings, type JobContext } from '../runtime/context.ts';
import { writeGeneFilter } from '../preprocess/gene-filter.ts';
import { VERSION } from '../package.ts';
import { writeClassifier } from '../classifier/stored-classifier.ts';
import { writeDirectoryAtomically } from '../storage/staging.ts';
import type { Reference } from '../taxonomy/reference.ts';
import { loadMethod } from '../methods/registry.ts';
import { assertMethodSettings } from './method-settings.ts';

/**
 * Builds a classifier into `params.out`. `referenceWarnings` are stored with it, before the method's
 * warnings.
 */
export async function buildClassifier(
  reference: Reference,
  params: BuildParams,
  jobContext: JobContext,
  referenceWarnings: string[] = [],
): Promise<ClassifierInfo> {
  const { context, warnings } = collectWarnings(jobContext);
  const method = params.method ?? RECOMMENDED_METHOD[reference.kind];
  assertMethodSettings('build', method, params);
  const builder = await loadMethod(method);
  return writeDirectoryAtomically(params.out, context, async (directory) => {
    const { k, summary, documents } = await builder.build(reference, params, directory, context);
    if (reference.kind === 'marker-genes') await writeGeneFilter(reference, params.primers, directory);
    const { files, kind, ids, bases, taxonomy } = reference;
    const info: ClassifierInfo = {
      id: randomUUID(),
      method,
      k,
      summary,
      params: { ...params, method, k },
      reference: { files, kind, sequences: ids.length, bases },
      notes: [...referenceWarnings, ...warnings],
      version: VERSION,
      created: new Date().toISOString(),
      bytes: readdirSync(directory).reduce(
        (totalBytes, fileName) => totalBytes + statSync(join(directory, fileName)).size,
        0,
      ),
    };
    return writeClassifier({ directory, info, taxonomy }, documents);
  });
}
