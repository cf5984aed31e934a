import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { getSequence } from '../worker/io/batch.ts';
import { readSequences } from '../worker/io/reads.ts';

export async function readAllSequences(file: string): Promise<Uint8Array[]> {
  const sequences = [];
  for await (const batch of readSequences(file)) {
    for (let record = 0; record < batch.count; record++) sequences.push(getSequence(batch, record));
  }
  return sequences;
}

export const readGzippedText = (file: string) => gunzipSync(readFileSync(file)).toString();
