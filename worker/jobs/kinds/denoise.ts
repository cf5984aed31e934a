import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { compareNatural } from '../../contract/common/names.ts';
import { DENOISE_STEPS, describePrimers } from '../../contract/data/preprocessing.ts';
import type { Sample } from '../../contract/data/files.ts';
import type { DenoiseOutcome, DenoiseParams } from '../../contract/jobs/denoise.ts';
import { denoiseStudy, WORK_DIRECTORY, type DenoisedStudy } from '../../denoise/denoise.ts';
import { REMOVAL_CAUSES } from '../../denoise/denoised-sample.ts';
import { formatTsv } from '../../io/delimited.ts';
import type { JobContext } from '../../runtime/context.ts';
import { removePath } from '../../storage/file-retry.ts';
import { assertPathAvailable, writeFileAtomically } from '../../storage/staging.ts';

function formatFiles({ variants, samples }: DenoisedStudy<Sample>): Record<string, string> {
  return {
    'steps.tsv': formatTsv([
      [
        'sample',
        ...DENOISE_STEPS,
        'merged',
        ...REMOVAL_CAUSES.map(({ column }) => `removed_${column}`),
        'primers',
      ],
      ...samples.map(({ sample, qc, readCounts }) => [
        sample.name,
        ...DENOISE_STEPS.map((step) => qc.steps[step]),
        qc.counts.merged,
        ...REMOVAL_CAUSES.map(({ reason }) => readCounts[reason]),
        describePrimers(qc.plan.primers),
      ]),
    ]),
    'counts.tsv': formatTsv([
      ['id', ...samples.map(({ sample }) => sample.name)],
      ...variants.map(({ id }, variant) => [
        id,
        ...samples.map(({ variantCounts }) => variantCounts.get(variant) ?? 0),
      ]),
    ]),
    'asvs.fasta': variants.map(({ id, bases }) => `>${id}\n${Buffer.from(bases).toString()}\n`).join(''),
  };
}

export default async function runDenoiseJob(
  { samples, out, primers, truncate }: DenoiseParams,
  context: JobContext,
): Promise<DenoiseOutcome> {
  // Until the three files are written, the work directory marks `out` as that of a stopped job.
  const workDirectory = join(out, WORK_DIRECTORY);
  if (!existsSync(workDirectory)) await assertPathAvailable(out);
  await mkdir(workDirectory, { recursive: true });
  const study = await denoiseStudy(
    samples,
    { primers, truncate, workDirectory, keepsRecords: false },
    context,
  );
  study.samples.sort((a, b) => compareNatural(a.sample.name, b.sample.name));
  for (const { sample, warnings } of study.samples)
    for (const warning of warnings) context.warn(`${sample.name}: ${warning}`);
  for (const [name, text] of Object.entries(study.samples.length ? formatFiles(study) : {}))
    await writeFileAtomically(join(out, name), context, (path) => writeFile(path, text), { overwrite: true });
  await removePath(workDirectory);
  return {
    variantCount: study.variants.length,
    primers: describePrimers(study.samples.find(({ qc }) => qc.plan.primers.length)?.qc.plan.primers ?? []),
    samples: study.samples.map(({ sample, qc, variantCounts }) => ({
      sample: sample.name,
      steps: qc.steps,
      variantCount: variantCounts.size,
    })),
    failures: study.rejected.map(({ failure }) => failure),
  };
}
