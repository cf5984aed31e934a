import type * as z from 'zod';
import { readComparison } from '../../comparison/store.ts';
import { writeTextFile } from '../../comparison/text-files.ts';
import { listComparisonFiles } from '../../contract/data/comparison.ts';
import type { exportComparisonJob } from '../../contract/jobs/export-comparison.ts';
import { InputError } from '../../contract/common/failure.ts';
import { writeFileAtomically } from '../../storage/staging.ts';
import type { JobContext } from '../../runtime/context.ts';

export default async function runExportComparisonJob(
  { comparison: directory, measure, format, out }: z.output<typeof exportComparisonJob.params>,
  context: JobContext,
): Promise<null> {
  const comparison = readComparison(directory);
  const file = listComparisonFiles(comparison.info).find(
    (candidate) => candidate.measure === measure && candidate.format === format,
  );
  if (!file) throw new InputError('This comparison has no such table.');
  context.progress(0, `Writing ${file.name}`);
  await writeFileAtomically(out, context, (path) => writeTextFile(directory, comparison, file, path), {
    overwrite: true,
  });
  return null;
}
