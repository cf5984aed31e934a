import { writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type * as z from 'zod';
import { readClassifier } from '../../classifier/stored-classifier.ts';
import { InputError } from '../../contract/common/failure.ts';
import { sum } from '../../contract/common/numbers.ts';
import type { ClassifierInfo } from '../../contract/jobs/build.ts';
import type { unpackClassifierJob } from '../../contract/jobs/transfer-classifier.ts';
import { isArchive, listArchive } from '../../io/archive.ts';
import type { JobContext } from '../../runtime/context.ts';
import { assertDiskSpace } from '../../storage/disk.ts';
import { writeDirectoryAtomically } from '../../storage/staging.ts';

export default async function runUnpackClassifierJob(
  { file, out }: z.output<typeof unpackClassifierJob.params>,
  context: JobContext,
): Promise<ClassifierInfo> {
  const members = isArchive(file) ? await listArchive(file) : [];
  if (members.filter(({ path }) => basename(path) === 'classifier.sqlite').length !== 1) {
    throw new InputError(
      'this is not a complete Metamer classifier file: expected an archive with one classifier.sqlite.',
      { file },
    );
  }
  const totalBytes = sum(members.map(({ bytes }) => bytes));
  return writeDirectoryAtomically(out, context, async (directory) => {
    assertDiskSpace(directory, totalBytes);
    let writtenBytes = 0;
    for (const { path, bytes, readChunks } of members) {
      context.progress(writtenBytes / totalBytes, `Extracting ${basename(path)}`);
      await writeFile(join(directory, basename(path)), readChunks(), { flag: 'wx' });
      writtenBytes += bytes;
    }
    return readClassifier(directory).info;
  });
}
