import { basename, join } from 'node:path';
import { InputError } from '../../contract/common/failure.ts';
import { copyDirectories } from '../../storage/copy.ts';
import { createFileNameAllocator } from '../../storage/file-names.ts';
import { writeDirectoryAtomically } from '../../storage/staging.ts';
import { openStudy } from '../../study/study.ts';
import type { JobContext } from '../../runtime/context.ts';
import { readSampleRecord, writeSampleRecord } from '../../classifier/sample-records.ts';
import { describeMixedRuns } from '../../pipeline/run-settings.ts';
import { containsDatabase } from '../../storage/documents.ts';

export default async function runImportResultsJob(
  { directories, out }: { directories: string[]; out: string },
  context: JobContext,
): Promise<number> {
  const { samples, failures } = openStudy(directories);
  const [difference] = describeMixedRuns(
    samples.map(({ name, result }) => ({ ...result.info, sample: name })),
  );
  if (difference) throw new InputError(`${difference} Import them as separate runs.`);
  const allocateFileName = createFileNameAllocator();
  await writeDirectoryAtomically(out, context, async (runDirectory) => {
    const allocateDirectory = (source: string) => join(runDirectory, allocateFileName(basename(source)));
    const copies = samples.map(({ name, result }) => ({
      name,
      from: result.directory,
      to: allocateDirectory(result.directory),
    }));
    await copyDirectories(copies, context.progress);
    for (const { name, to } of copies) await writeSampleRecord(to, { name });
    for (const { sample, directory, ...failure } of failures) {
      const sourceRecord = containsDatabase(directory, 'result') ? { failure } : readSampleRecord(directory);
      await writeSampleRecord(allocateDirectory(directory), { name: sample, failure: sourceRecord?.failure });
    }
  });
  return samples.length;
}
