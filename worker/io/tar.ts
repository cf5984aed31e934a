import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { extract } from 'tar-stream';
import type { ArchiveEntry } from './archive.ts';
import { readRawHead } from './paths.ts';
import { isGzip } from './signatures.ts';

const CHUNK_BYTES = 1 << 19;
const IDLE_TIMEOUT_MS = 2000;

/** Yields the regular files of a tar or tar.gz. Advancing discards the unread data of the current file. */
async function* streamFiles(archive: string) {
  const stored = createReadStream(archive, { highWaterMark: CHUNK_BYTES });
  const input = isGzip(readRawHead(archive))
    ? pipeline(stored, createGunzip({ chunkSize: CHUNK_BYTES }), () => {})
    : stored;
  const extractor = extract();
  input.on('error', (error: Error) => extractor.destroy(error));
  input.pipe(extractor as unknown as NodeJS.WritableStream);
  try {
    let index = 0;
    for await (const entry of extractor) {
      const chunks = entry[Symbol.asyncIterator]() as AsyncIterator<Buffer>;
      if (entry.header.type === 'file') yield { header: entry.header, index: index++, chunks };
      while (!(await chunks.next()).done);
    }
  } finally {
    input.destroy();
  }
}

export async function* readEntries(archive: string): AsyncGenerator<ArchiveEntry> {
  // A tar has no index. Keeping the last position open makes reading its files in order take linear time.
  let idle: { files: ReturnType<typeof streamFiles>; index: number; timer: NodeJS.Timeout } | undefined;

  async function* readChunks(index: number): AsyncGenerator<Buffer> {
    const previous = idle;
    idle = undefined;
    clearTimeout(previous?.timer);
    const canResume = previous !== undefined && previous.index < index;
    if (!canResume) await previous?.files.return();
    const files = canResume ? previous.files : streamFiles(archive);
    try {
      let file = (await files.next()).value;
      while (file && file.index < index) file = (await files.next()).value;
      if (!file) throw new Error(`entry ${index + 1} is missing`);
      for (let next; !(next = await file.chunks.next()).done;) yield next.value;
    } finally {
      const timer = setTimeout(() => {
        if (idle?.files === files) idle = undefined;
        void files.return();
      }, IDLE_TIMEOUT_MS).unref();
      idle = { files, index, timer };
    }
  }

  for await (const { header, index } of streamFiles(archive))
    yield { name: header.name, bytes: header.size ?? 0, readChunks: () => readChunks(index) };
}
