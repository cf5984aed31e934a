import { InputError } from '../contract/common/failure.ts';
import { formatBytes, formatCount } from '../contract/common/format.ts';
import { LIMITS } from '../contract/common/limits.ts';
import { assertMemoryAvailable } from '../runtime/memory.ts';
import { readChunks, openSource, type SourceOptions } from './source.ts';

const [LF, CR] = Buffer.from('\n\r');

/** Yields a text file in blocks of complete lines, so memory use is independent of file size. */
export async function* readLineBlocks(file: string, options: SourceOptions = {}): AsyncGenerator<Buffer> {
  const source = await openSource(file, options);
  try {
    let partialLine: Buffer = Buffer.alloc(0);
    for await (const chunk of readChunks(source.read)) {
      const firstLineEnd = chunk.findIndex((byte) => byte === LF || byte === CR);
      if (partialLine.length + (firstLineEnd < 0 ? chunk.length : firstLineEnd) > LIMITS.lineBytes) {
        throw new InputError(`a line is longer than the limit of ${formatCount(LIMITS.lineBytes)} bytes.`, {
          file,
        });
      }
      const text = Buffer.concat([partialLine, chunk]);
      const end = Math.max(text.lastIndexOf(LF), text.lastIndexOf(CR)) + 1;
      if (end) yield text.subarray(0, end);
      partialLine = text.subarray(end);
    }
    if (partialLine.length) yield partialLine;
  } finally {
    source.close();
  }
}

/** Calls `visit` for each non-empty line. */
export async function forEachLine(
  file: string,
  options: SourceOptions,
  visit: (line: string) => void,
): Promise<void> {
  for await (const block of readLineBlocks(file, options)) {
    for (const line of block.toString().split(block.includes(CR) ? /[\r\n]/ : '\n')) if (line) visit(line);
  }
}

/**
 * Reads a complete text file and normalizes line endings to LF. `fileKind` names it in the size-limit error.
 */
export async function readWholeText(file: string, fileKind: string, options: SourceOptions): Promise<string> {
  const blocks: Buffer[] = [];
  let totalBytes = 0;
  for await (const block of readLineBlocks(file, options)) {
    // Three more copies follow: the concatenation, the decoded string and its substrings.
    assertMemoryAvailable(3 * (totalBytes + block.length), `reading this ${fileKind}`, { file });
    blocks.push(block);
    if ((totalBytes += block.length) > LIMITS.tableBytes) {
      const limit = formatBytes(LIMITS.tableBytes);
      throw new InputError(`the ${fileKind} is larger than the limit of ${limit}.`, { file });
    }
  }
  return Buffer.concat(blocks).toString().replace(/\r\n?/g, '\n');
}
