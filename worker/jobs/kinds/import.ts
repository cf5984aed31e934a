import { join } from 'node:path';
import type { SampleOutcome } from '../../contract/jobs/classify.ts';
import { FailureError, toFailure } from '../../contract/common/failure.ts';
import type { ImportParams } from '../../contract/jobs/import.ts';
import { createFileNameAllocator } from '../../storage/file-names.ts';
import { deriveSampleName, isReportFile } from '../../study/import.ts';
import { startImportPool } from '../../study/import-tasks.ts';
import { createNameAllocator } from '../../contract/common/names.ts';
import type { JobContext } from '../../runtime/context.ts';
import { listFiles } from '../../io/paths.ts';

export default async function runImportJob(
  { files: paths, out }: ImportParams,
  context: JobContext<SampleOutcome>,
) {
  const files = listFiles(paths, isReportFile, 'files named as reports or profiles');
  const [createDirectoryName, createUniqueName] = [createFileNameAllocator(), createNameAllocator()];
  const pool = await startImportPool(files, context);
  // Names are allocated in the order of the files, whichever is parsed first.
  let previousNaming: Promise<unknown> | undefined;
  const imports = pool.map(
    files,
    async (thread, file) => {
      const naming = Promise.allSettled([thread.readFile(file), previousNaming]).then(([reading]) => {
        if (reading.status === 'rejected')
          return { sample: createUniqueName(deriveSampleName(file)), failure: toFailure(reading.reason) };
        return reading.value.map((name) => {
          const sample = createUniqueName(name);
          return { sample, directory: join(out, createDirectoryName(sample)) };
        });
      });
      previousNaming = naming;
      const targets = await naming;
      if ('failure' in targets) return [targets];
      return Array.fromAsync(targets, async ({ sample, directory }, index): Promise<SampleOutcome> => {
        try {
          return {
            sample,
            directory,
            reused: false,
            ...(await thread.storeSample(index, sample, directory)),
          };
        } catch (error) {
          return { sample, failure: toFailure(error) };
        }
      });
    },
    1,
  );
  const outcomes: SampleOutcome[] = [];
  try {
    let fileCount = 0;
    context.progress(0, 'Importing reports');
    for await (const fileOutcomes of imports) {
      for (const outcome of fileOutcomes) {
        outcomes.push(outcome);
        context.emit(outcome);
      }
      context.progress(++fileCount / files.length, 'Importing reports');
    }
  } finally {
    await pool.close();
  }
  const failures = outcomes.flatMap(({ failure }) => failure ?? []);
  if (failures.length === outcomes.length) throw new FailureError(failures[0]);
  return outcomes;
}
