/** Lists the read files under some paths, each with its first records. */
import { statSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { toFailure } from '../../contract/common/failure.ts';
import { comparePaths } from '../../contract/common/names.ts';
import type { IgnoredFile } from '../../contract/data/discovery.ts';
import { isArchiveHead, listArchive, type ArchiveMember } from '../archive.ts';
import {
  getFileStem,
  hasSequenceExtension,
  inflateHead,
  isDatabaseFile,
  isSequenceText,
  readRawHead,
  walkFiles,
} from '../paths.ts';
import { parseTextRecords, type TextRecord } from '../record-text.ts';
import { describeUnsupportedFormat, isBam, isGzip, isZip } from '../signatures.ts';

export interface ReadFile {
  path: string;
  /** The directory in which the file's mates and other lanes are expected. */
  directory: string;
  stem: string;
  bytes: number;
  encoding: 'text' | 'gzip' | 'bam';
  /** The first few records. Empty if the file is empty or unreadable, which is reported when it is read. */
  records: TextRecord[];
}

/** One file, or a file and its mate. */
export interface Lane {
  files: ReadFile[];
  /** The parts of the stem before and after the mate token. For a single file, `prefix` is the stem. */
  prefix: string;
  suffix: string;
}

const PROBE_BYTES = 1 << 12;
/** A BAM header precedes the records, and a record is decoded only when it is complete. */
const BAM_PROBE_BYTES = 1 << 15;
const PROBE_TEXT_BYTES = 1 << 13;
const PROBE_RECORD_COUNT = 8;
const ARCHIVE_EXTENSION = /\.(zip|qza|tgz|tar(\.gz)?)$/i;
const BAM_EXTENSION = /\.u?bam$/i;

const NOT_READS = 'not a FASTQ, FASTA or BAM file';

async function decodeBamHead(path: string, bytes: Buffer): Promise<Buffer> {
  const { BamDecoder } = await import('../bam.ts');
  return new BamDecoder(path).decode(bytes, PROBE_RECORD_COUNT);
}

async function readMemberHead(member: ArchiveMember): Promise<Buffer> {
  let head = Buffer.alloc(0);
  for await (const chunk of member.readChunks()) {
    head = Buffer.concat([head, chunk.subarray(0, BAM_PROBE_BYTES - head.length)]);
    if (head.length === BAM_PROBE_BYTES) break;
  }
  return head;
}

export class ReadFileCollector {
  readonly files: ReadFile[] = [];
  readonly ignored: IgnoredFile[] = [];
  private readonly visitedPaths = new Set<string>();

  /** Adds a file whatever its content, or the read files in a directory or an archive. */
  async addPath(inputPath: string): Promise<void> {
    const path = resolve(inputPath);
    if (!statSync(path).isDirectory()) return this.addFile(path, true);
    for (const file of walkFiles(path)) await this.addFile(file, false);
  }

  private async addFile(path: string, isExplicit: boolean): Promise<void> {
    if (this.visitedPaths.has(path)) return;
    this.visitedPaths.add(path);
    if (isDatabaseFile(path)) return void this.ignored.push({ path, reason: NOT_READS });
    const isExpected =
      isExplicit || hasSequenceExtension(path.replace(ARCHIVE_EXTENSION, '')) || BAM_EXTENSION.test(path);
    try {
      const head = readRawHead(path, BAM_EXTENSION.test(path) ? BAM_PROBE_BYTES : PROBE_BYTES);
      const content = inflateHead(head);
      if (!isArchiveHead(head, content))
        await this.addContent(path, statSync(path).size, head, content, isExpected);
      // Listing a tar takes a complete pass over it.
      else if (isExpected || isZip(head)) await this.addArchive(path);
      else this.ignored.push({ path, reason: 'a tar archive, which is read only if it is selected itself' });
    } catch (error) {
      this.addUnreadable(path, error, isExpected);
    }
  }

  /** A file that should contain reads becomes a sample, so that its error is reported as a failure. */
  private addUnreadable(path: string, error: unknown, isExpected: boolean): void {
    const stem = getFileStem(path.replace(ARCHIVE_EXTENSION, ''));
    if (isExpected)
      this.files.push({ path, directory: dirname(path), stem, bytes: 0, encoding: 'text', records: [] });
    else this.ignored.push({ path, reason: toFailure(error).message.replace(`${path}: `, '') });
  }

  private async addContent(path: string, bytes: number, head: Buffer, content: Buffer, isExpected: boolean) {
    const encoding = isBam(content) ? 'bam' : isGzip(head) ? 'gzip' : 'text';
    const decoded = encoding === 'bam' ? await decodeBamHead(path, content) : content;
    const text = decoded.toString('utf8', 0, PROBE_TEXT_BYTES);
    if (!isExpected && encoding !== 'bam' && !isSequenceText(text)) {
      this.ignored.push({ path, reason: describeUnsupportedFormat(content) ?? NOT_READS });
      return;
    }
    const records = [...parseTextRecords(text).take(PROBE_RECORD_COUNT + 1)];
    const isWholeFile = head.length === bytes && decoded.length <= PROBE_TEXT_BYTES;
    if (records.length > PROBE_RECORD_COUNT || (records.length > 1 && !isWholeFile)) records.pop();
    const stem = getFileStem(path.replace(BAM_EXTENSION, ''));
    this.files.push({ path, directory: dirname(path), stem, bytes, encoding, records });
  }

  private async addArchive(archive: string): Promise<void> {
    const [firstFileIndex, firstIgnoredIndex] = [this.files.length, this.ignored.length];
    const isArtifact = /\.qza$/i.test(archive);
    for (const member of await listArchive(archive)) {
      const { path, bytes } = member;
      if (isArtifact && basename(dirname(path)) !== 'data') continue;
      const isExpected = hasSequenceExtension(path) || BAM_EXTENSION.test(path);
      try {
        const head = await readMemberHead(member);
        await this.addContent(path, bytes, head, inflateHead(head), isExpected);
      } catch (error) {
        this.addUnreadable(path, error, isExpected);
      }
    }
    const files = this.files.splice(firstFileIndex).sort((a, b) => comparePaths(a.path, b.path));
    if (files.length === 0) {
      this.ignored.splice(firstIgnoredIndex, Infinity, {
        path: archive,
        reason: 'an archive with no FASTQ, FASTA or BAM file',
      });
    }
    const stem = getFileStem(archive.replace(ARCHIVE_EXTENSION, ''));
    // An archive of one file, such as a_R1.fastq.zip or rep-seqs.qza, stands for that file.
    if (files.length === 1 && (files[0].stem === stem || isArtifact))
      Object.assign(files[0], { stem, directory: dirname(archive) });
    for (const file of files) this.files.push(file);
  }
}
