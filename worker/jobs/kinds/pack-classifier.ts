import { createReadStream, createWriteStream, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { pack, type Pack } from 'tar-stream';
import type * as z from 'zod';
import { readClassifier } from '../../classifier/stored-classifier.ts';
import type { ClassifierInfo } from '../../contract/jobs/build.ts';
import type { packClassifierJob } from '../../contract/jobs/transfer-classifier.ts';
import { getTotalBytes } from '../../io/inputs.ts';
import { isHidden } from '../../io/paths.ts';
import type { JobContext, ProgressCallback } from '../../runtime/context.ts';
import { writeFileAtomically } from '../../storage/staging.ts';

/** The SQLite file goes last, so that an archive that is truncated between two files lacks it. */
function listClassifierFiles(directory: string): string[] {
  return readdirSync(directory)
    .filter((name) => !isHidden(name) && statSync(join(directory, name)).isFile())
    .sort((a, b) => +a.endsWith('.sqlite') - +b.endsWith('.sqlite'));
}

async function addEntries(archive: Pack, directory: string, progress: ProgressCallback): Promise<void> {
  const names = listClassifierFiles(directory);
  const totalBytes = await getTotalBytes(names.map((name) => join(directory, name)));
  let readBytes = 0;
  for (const name of names) {
    const { size, mtime } = statSync(join(directory, name));
    const input = createReadStream(join(directory, name), { highWaterMark: 1 << 20 });
    const written = pipeline(input, archive.entry({ name, size, mtime }) as unknown as NodeJS.WritableStream);
    input.on('data', ({ length }) => progress((readBytes += length) / totalBytes, `Writing ${name}`));
    await written;
  }
  archive.finalize();
}

export default async function runPackClassifierJob(
  { directory, out, overwrite }: z.output<typeof packClassifierJob.params>,
  context: JobContext,
): Promise<ClassifierInfo> {
  const { info } = readClassifier(directory);
  const writeArchive = (path: string) => {
    const archive = pack();
    const written = pipeline(archive as unknown as NodeJS.ReadableStream, createWriteStream(path));
    return Promise.all([written, addEntries(archive, directory, context.progress)]);
  };
  await writeFileAtomically(out, context, writeArchive, { overwrite });
  return info;
}
