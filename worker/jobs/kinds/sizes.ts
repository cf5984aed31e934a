import { mkdir, stat } from 'node:fs/promises';
import type * as z from 'zod';
import { buildIndex } from '../../methods/cometa/build/build.ts';
import { getIndexSize } from '../../contract/queries/cometa.ts';
import type { IndexSize, sizesJob } from '../../contract/jobs/sizes.ts';
import { removePath } from '../../storage/file-retry.ts';
import { createTemporaryPath } from '../../storage/staging.ts';
import { openReference } from '../../taxonomy/open-reference.ts';
import { createSubtaskContext, type JobContext } from '../../runtime/context.ts';

export default async function runSizesJob(
  params: z.output<typeof sizesJob.params>,
  context: JobContext<IndexSize>,
): Promise<IndexSize[]> {
  const createStepContext = (stepIndex: number) =>
    createSubtaskContext(context, stepIndex / (params.k.length + 1), (stepIndex + 1) / (params.k.length + 1));
  const reference = await openReference(params, createStepContext(0));
  const directory = await createTemporaryPath(params.beside, context);
  await mkdir(directory);
  const indexSizes: IndexSize[] = [];
  for (const k of params.k) {
    const { file, summary } = await buildIndex(
      reference,
      k,
      directory,
      createStepContext(indexSizes.length + 1),
    );
    const size = getIndexSize(summary, k, (await stat(file)).size);
    await removePath(file);
    indexSizes.push(size);
    context.emit(size);
  }
  return indexSizes;
}
