import { join } from 'node:path';
import type * as z from 'zod';
import { InputError } from '../../worker/contract/common/failure.ts';
import { inspectSchema } from '../../worker/contract/jobs/inspect.ts';
import type { Lineage } from '../../worker/contract/data/taxonomy.ts';
import { streamReferenceRecords, streamSampleRecords } from '../../worker/inspection/records.ts';
import runInspectJob from '../../worker/jobs/kinds/inspect.ts';
import { createTemporaryDirectory, createTestContext } from '../support/helpers.ts';

type Params = z.input<typeof inspectSchema>;

interface InspectedRecord {
  id: string;
  sequence: string;
  mate?: string;
  size?: number;
  lineage?: Lineage;
}

export const runPreview = (params: Params) => runInspectJob(inspectSchema.parse(params), createTestContext());

/** Returns the records that `metamer inspect --records` prints, or throws its error. */
export async function readRecords(params: Params): Promise<InspectedRecord[]> {
  const preview = await runPreview(params);
  if (preview.as === 'reference' && preview.refusal) throw new InputError(preview.refusal);
  const lines =
    preview.as === 'reads'
      ? streamSampleRecords(preview.samples)
      : streamReferenceRecords({ ...params, ...preview, ranks: params.ranks });
  return (await Array.fromAsync(lines))
    .join('')
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));
}

/** Writes the files, and returns their paths in order. */
export function writeTemporaryFiles(files: Record<string, string | Uint8Array>) {
  const directory = createTemporaryDirectory(files);
  return Object.keys(files).map((name) => join(directory, name));
}
