/** Reads the counts of a BIOM table: version 1 (JSON), version 2 (HDF5), or either in a QIIME 2 .qza. */
import { mkdtempDisposable, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod';
import { InputError } from '../contract/common/failure.ts';
import { formatBytes, formatCount } from '../contract/common/format.ts';
import { LIMITS } from '../contract/common/limits.ts';
import { isArchive, listArchive } from './archive.ts';
import { inflateHead, readRawHead } from './paths.ts';
import { openSource, readChunks, type SourceOptions } from './source.ts';

/** `counts` follows `featureIds`. */
export interface CountMatrix {
  featureIds: string[];
  samples: { name: string; counts: Uint32Array }[];
}

export const MAX_COUNT = 1e9 - 1;
const HDF5_SIGNATURE = '\x89HDF';

/** Returns the path of the BIOM table that `file` is or contains, if any. */
export async function findBiomTable(file: string): Promise<string | undefined> {
  if (isArchive(file)) {
    const members = await listArchive(file);
    if (members.some(({ path }) => path.endsWith('workbook.xml'))) return;
    const tables = members.filter(({ path }) => path.endsWith('.biom'));
    if (tables.length === 1) return tables[0].path;
    throw new InputError(
      `expected one .biom table in the archive, found ${tables.length}. From QIIME 2, use the FeatureTable[Frequency] artifact.`,
      { file },
    );
  }
  const head = inflateHead(readRawHead(file));
  return head.toString('latin1').startsWith(HDF5_SIGNATURE) || /^\s*\{\s*"/.test(head.toString())
    ? file
    : undefined;
}

function createMatrixBuilder(file: string, featureIds: string[], sampleNames: string[]) {
  if (featureIds.length * sampleNames.length > LIMITS.countCells || sampleNames.length > LIMITS.samples) {
    throw new InputError(
      `the table has more than the limit of ${formatCount(LIMITS.countCells)} cells or ${formatCount(LIMITS.samples)} samples.`,
      { file },
    );
  }
  const samples = sampleNames.map((name) => ({ name, counts: new Uint32Array(featureIds.length) }));
  const setCount = (feature: number, sample: number, count: number) => {
    if (featureIds[feature] === undefined || !samples[sample])
      throw new RangeError(`no cell ${feature}, ${sample}`);
    if (!Number.isInteger(count) || count < 0 || count > MAX_COUNT) {
      throw new InputError(
        `${count}, for ${sampleNames[sample]}, is not a whole number of reads below a billion. Use counts, not relative abundances.`,
        { file, id: featureIds[feature] },
      );
    }
    samples[sample].counts[feature] = count;
  };
  return { matrix: { featureIds, samples }, setCount };
}

const axisSchema = z.array(z.object({ id: z.union([z.string(), z.number()]).transform(String) }));
const jsonBiomSchema = z.object({
  rows: axisSchema,
  columns: axisSchema,
  matrix_type: z.enum(['sparse', 'dense']),
  data: z.array(z.array(z.number())),
});

function parseJson(bytes: Buffer, file: string): CountMatrix {
  const { rows, columns, matrix_type: matrixType, data } = jsonBiomSchema.parse(JSON.parse(bytes.toString()));
  const { matrix, setCount } = createMatrixBuilder(
    file,
    rows.map(({ id }) => id),
    columns.map(({ id }) => id),
  );
  if (matrixType === 'sparse') for (const [feature, sample, count] of data) setCount(feature, sample, count);
  else
    rows.forEach((_, feature) =>
      columns.forEach((_, sample) => setCount(feature, sample, data[feature][sample])),
    );
  return matrix;
}

async function parseHdf5(bytes: Buffer, file: string): Promise<CountMatrix> {
  const { default: h5wasm } = await import('h5wasm/node');
  (await h5wasm.ready).activate_throwing_error_handler();
  // The library reads only from a path, and `bytes` may come from an archive.
  await using directory = await mkdtempDisposable(join(tmpdir(), 'metamer-biom-'));
  const path = join(directory.path, 'table.biom');
  await writeFile(path, bytes);
  const hdf5 = new h5wasm.File(path, 'r');
  try {
    const readDataset = (name: string) => {
      const dataset = hdf5.get(name);
      if (!(dataset instanceof h5wasm.Dataset)) throw new Error(`no dataset "${name}"`);
      if (dataset.shape![0] > LIMITS.countCells) throw new RangeError(`dataset "${name}" is too large`);
      return dataset.value as ArrayLike<unknown>;
    };
    const [featureIds, sampleNames] = ['observation', 'sample'].map((axis) =>
      Array.from(readDataset(`${axis}/ids`), String),
    );
    const [counts, features, starts] = ['data', 'indices', 'indptr'].map((name) =>
      readDataset(`sample/matrix/${name}`),
    );
    const { matrix, setCount } = createMatrixBuilder(file, featureIds, sampleNames);
    for (const sample of sampleNames.keys()) {
      for (let index = Number(starts[sample]); index < Number(starts[sample + 1]); index++)
        setCount(Number(features[index]), sample, Number(counts[index]));
    }
    return matrix;
  } finally {
    hdf5.close();
  }
}

/** `file` is a path from `findBiomTable`. */
export async function readBiom(file: string, options: SourceOptions = {}): Promise<CountMatrix> {
  const source = await openSource(file, options);
  const chunks: Buffer[] = [];
  try {
    let byteCount = 0;
    for await (const chunk of readChunks(source.read)) {
      chunks.push(chunk);
      if ((byteCount += chunk.length) > LIMITS.tableBytes)
        throw new InputError(`the table is larger than the limit of ${formatBytes(LIMITS.tableBytes)}.`, {
          file,
        });
    }
  } finally {
    source.close();
  }
  const bytes = Buffer.concat(chunks);
  try {
    return bytes.toString('latin1', 0, 4) === HDF5_SIGNATURE
      ? await parseHdf5(bytes, file)
      : parseJson(bytes, file);
  } catch (error) {
    if (error instanceof InputError || (error as NodeJS.ErrnoException).syscall) throw error;
    throw new InputError('this is not a valid BIOM table: it is corrupt, truncated or in another format.', {
      file,
    });
  }
}
