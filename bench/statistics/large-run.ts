import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { STARTER } from '../../worker/contract/data/starter.ts';
import { formatTsv } from '../../worker/io/delimited.ts';
import { resolvePackagePath } from '../../worker/package.ts';
import { Random } from '../../worker/runtime/random.ts';
import { simulateCommunities } from '../generated/communities.ts';
import { getWorkDirectory } from '../harness.ts';
import { readAllSequences } from '../sequences.ts';
import { buildStarterClassifier, timeCli } from '../study/classifier.ts';

const SCENARIO = { sampleCount: 500, taxonCount: 10_000, depth: 50_000, absence: 0.8, unevenness: 1.5 };
const V4_PATTERN = /GTG[CT]CAGC[AC]GCCGCGGTAA([ACGT]{253})/;

/** Returns `count` distinct V4 sequences: the starter reference's, then copies of them with a substitution. */
export async function generateVariants(count: number, random: Random): Promise<string[]> {
  const genes = await readAllSequences(resolvePackagePath(STARTER.file));
  const regions = random.shuffle(
    genes.flatMap((gene) => V4_PATTERN.exec(Buffer.from(gene).toString())?.[1] ?? []),
  );
  const variants = new Set(regions);
  while (variants.size < count) {
    const bases = [...regions[random.nextInt(regions.length)]];
    variants.add(bases.with(random.nextInt(bases.length), 'ACGT'[random.nextInt(4)]).join(''));
  }
  return random.shuffle([...variants].slice(0, count));
}

/** Writes the sequences, counts and metadata of a simulated study of ASVs. */
export async function writeVariantStudy(
  { fasta, table, metadata }: Record<'fasta' | 'table' | 'metadata', string>,
  random: Random,
  dimensions: Partial<typeof SCENARIO> = {},
): Promise<void> {
  const { counts, treated, covariate } = simulateCommunities(random, { ...SCENARIO, ...dimensions });
  const names = Array.from(treated, (_, sample) => `s${sample}`);
  const variants = await generateVariants(counts.length, random);
  writeFileSync(fasta, variants.map((sequence, index) => `>v${index}\n${sequence}\n`).join(''));
  writeFileSync(table, formatTsv([['id', ...names], ...counts.map((row, index) => [`v${index}`, ...row])]));
  const rows = names.map((name, sample) => [
    name,
    treated[sample] ? 'treated' : 'control',
    covariate[sample],
  ]);
  writeFileSync(metadata, formatTsv([['sample', 'group', 'age'], ...rows]));
}

/** A run of 500 samples and 10,000 ASVs, with its metadata. It is made once, and kept in the work directory. */
export async function createVariantRun(): Promise<{ run: string; metadata: string }> {
  const [run, metadata, fasta, table] = ['large', 'large.tsv', 'asvs.fasta', 'counts.tsv'].map((name) =>
    join(getWorkDirectory('statistics'), name),
  );
  if (existsSync(join(run, `s${SCENARIO.sampleCount - 1}`))) return { run, metadata };
  await writeVariantStudy({ fasta, table, metadata }, new Random(1));
  timeCli('classify', fasta, '--counts', table, '--with', buildStarterClassifier('cometa'), '--out', run);
  return { run, metadata };
}
