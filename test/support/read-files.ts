/** Seeded read files in the formats that sequencers write. */
import { gzipSync } from 'node:zlib';
import { Random } from '../../worker/runtime/random.ts';
import { generateDna, reverseComplement } from './dna.ts';

interface ReadOptions {
  count?: number;
  mate?: 1 | 2;
  /** Mates are 100 bases long, so they overlap if this is below 200. */
  fragmentLength?: number;
}

/** Equal seeds give the same fragments, so mates 1 and 2 of one seed are a pair. */
export function createFastq(
  seed: number,
  formatHeader: (index: number, mate: number) => string,
  { count = 4, mate = 1, fragmentLength = 300 }: ReadOptions = {},
) {
  const random = new Random(seed);
  return Array.from({ length: count }, (_, index) => {
    const fragment = generateDna(random, fragmentLength);
    const bases = (mate === 1 ? fragment : reverseComplement(fragment)).slice(0, 100);
    return `@${formatHeader(index, mate)}\n${bases}\n+\n${'I'.repeat(bases.length)}\n`;
  }).join('');
}

export const createIlluminaFastq = (
  seed: number,
  { lane = 1, index = 'ACGTACGT', ...options }: ReadOptions & { lane?: number; index?: string } = {},
) => createFastq(seed, (read, mate) => `M1:7:FC1:${lane}:1101:${seed}:${read} ${mate}:N:0:${index}`, options);

export const createNanoporeFastq = (seed: number, count = 4) =>
  createFastq(
    seed,
    (read) => `${String(seed).padStart(8, '0')}-aaaa-bbbb-cccc-${String(read).padStart(12, '0')}`,
    { count },
  );

/** Returns both files of a lane. `template` has `?` for the mate number. */
export const createIlluminaPair = (
  template: string,
  seed: number,
  options: Parameters<typeof createIlluminaFastq>[1] = {},
) =>
  Object.fromEntries(
    ([1, 2] as const).map((mate) => [
      template.replace('?', String(mate)),
      createIlluminaFastq(seed, { ...options, mate }),
    ]),
  );

/** Creates a BGZF block: a gzip member whose extra field stores the block size. */
export function createBgzfBlock(content: string | Uint8Array) {
  const member = gzipSync(content);
  const extraField = Buffer.from('0600424302000000', 'hex');
  extraField.writeUInt16LE(member.length + extraField.length - 1, 6);
  return Buffer.concat([member.subarray(0, 10).fill(4, 3, 4), extraField, member.subarray(10)]);
}

const encodeInt32 = (value: number) => Buffer.from(Int32Array.of(value).buffer);

/** Returns uncompressed BAM. */
export function createBamContent(
  records: { name: string; bases: string; flags?: number; scores?: number[]; barcode?: string }[],
  header = '@HD\tVN:1.6\n',
) {
  const blocks = records.map(({ name, bases, flags = 4, scores = Array(bases.length).fill(30), barcode }) => {
    const fields = Buffer.alloc(32);
    fields.writeUInt8(name.length + 1, 8);
    fields.writeUInt16LE(flags, 14);
    fields.writeInt32LE(bases.length, 16);
    const packedBases = Buffer.alloc((bases.length + 1) >> 1);
    [...bases].forEach(
      (base, i) => (packedBases[i >> 1] |= '=ACMGRSVTWYHKDBN'.indexOf(base) << (i & 1 ? 0 : 4)),
    );
    const block = Buffer.concat([
      fields,
      Buffer.from(`${name}\0`),
      packedBases,
      Buffer.from(scores),
      Buffer.from(barcode ? `BCZ${barcode}\0` : ''),
    ]);
    return Buffer.concat([encodeInt32(block.length), block]);
  });
  const references = [encodeInt32(1), encodeInt32(2), Buffer.from('c\0'), encodeInt32(1000)];
  return Buffer.concat([
    Buffer.from('BAM\x01'),
    encodeInt32(header.length),
    Buffer.from(header),
    ...references,
    ...blocks,
  ]);
}

export function createBam(...args: Parameters<typeof createBamContent>) {
  const content = createBamContent(...args);
  const blockBytes = 60_000;
  const blocks = Array.from({ length: Math.ceil(content.length / blockBytes) + 1 }, (_, block) =>
    createBgzfBlock(content.subarray(block * blockBytes, (block + 1) * blockBytes)),
  );
  return Buffer.concat(blocks);
}
