import type { ClassifierInfo } from '../../contract/jobs/build.ts';
import { copyDirectories } from '../../storage/copy.ts';
import { readClassifier } from '../../classifier/stored-classifier.ts';
import { writeDirectoryAtomically } from '../../storage/staging.ts';
import type { JobContext } from '../../runtime/context.ts';
import type * as z from 'zod';
import type { importClassifierJob } from '../../contract/jobs/transfer-classifier.ts';

export default async function runImportClassifierJob(
  { directory, out, preferLinks }: z.output<typeof importClassifierJob.params>,
  context: JobContext,
): Promise<ClassifierInfo> {
  const { info } = readClassifier(directory);
  await writeDirectoryAtomically(out, context, (to) =>
    copyDirectories([{ from: directory, to }], context.progress, { preferLinks }),
  );
  return info;
}
