/** Serializes parsed records as JSON Lines. */
import type { Sample } from '../contract/data/files.ts';
import type { ReferenceParams } from '../contract/data/reference.ts';
import { getLineage } from '../contract/data/taxonomy.ts';
import { getRecordId, getSequenceText, type Batch } from '../io/batch.ts';
import { readSample } from '../io/reads.ts';
import { SILENT_REPORTER } from '../runtime/context.ts';
import { openReference } from '../taxonomy/open-reference.ts';

function formatJsonLines(batch: Batch, getExtraFields: (record: number) => object): string {
  const getText = (sequence: number) => getSequenceText(batch, sequence);
  const formatLine = (_: unknown, record: number) => {
    const mate = batch.mates === 2 ? getText(2 * record + 1) : undefined;
    return `${JSON.stringify({ id: getRecordId(batch, record), sequence: getText(batch.mates * record), mate, ...getExtraFields(record) })}\n`;
  };
  return Array.from({ length: batch.count }, formatLine).join('');
}

export async function* streamSampleRecords(samples: Sample[]): AsyncGenerator<string> {
  for (const sample of samples) {
    for await (const batch of readSample(sample))
      yield formatJsonLines(batch, (record) => ({ size: batch.sizes?.[record] }));
  }
}

export async function* streamReferenceRecords(params: ReferenceParams): AsyncGenerator<string> {
  const { taxonomy, taxa, batches } = await openReference(params, SILENT_REPORTER, {
    keepPlaceholders: true,
  });
  for await (const batch of batches()) {
    yield formatJsonLines(batch, (record) => ({ lineage: getLineage(taxonomy, taxa[batch.first + record]) }));
  }
}
