/** Generates a small example study: simulated V4 reads from genes that are held out of its reference. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Example } from '../../contract/jobs/example.ts';
import { PRIMER_PRESETS } from '../../contract/data/primers.ts';
import { referenceSchema } from '../../contract/data/reference.ts';
import { STARTER } from '../../contract/data/starter.ts';
import { getLineage, type Lineage } from '../../contract/data/taxonomy.ts';
import { PrimerPair } from '../../sequence/primers.ts';
import { simulateReads } from '../../sequence/simulate.ts';
import { formatTsv } from '../../io/delimited.ts';
import type { JobContext } from '../../runtime/context.ts';
import { resolvePackagePath } from '../../package.ts';
import { Random } from '../../runtime/random.ts';
import { writeDirectoryAtomically } from '../../storage/staging.ts';
import { openReference } from '../../taxonomy/open-reference.ts';
import { loadSequences } from '../../taxonomy/reference.ts';
import { sampleCommunity, HABITATS, UNKNOWN_GENUS } from './communities.ts';

const SAMPLES_PER_HABITAT = 3;
const READS_PER_SAMPLE = 2000;
const READ_LENGTH = 250;
const PHRED_SCORE = 25;
const { primers } = PRIMER_PRESETS.find(({ region }) => region === 'V4')!;
/** The reference keeps the sampled families and this fraction of the others, so that it builds quickly. */
const OTHER_FAMILY_FRACTION = 0.15;

interface Gene {
  id: string;
  lineage: Lineage;
  bases: Uint8Array;
}

const createRankNameGetter = (rank: string) => (gene: Gene) =>
  gene.lineage.find((level) => level[0] === rank)?.[1] ?? '';
const formatLabel = ({ lineage }: Gene) => lineage.map(([rank, name]) => `${rank[0]}__${name}`).join(';');
const decodeBases = (bases: Uint8Array) => Buffer.from(bases).toString();

async function loadStarterGenes(context: JobContext): Promise<Gene[]> {
  const starter = await openReference(
    referenceSchema.parse({ reference: [resolvePackagePath(STARTER.file)] }),
    context,
  );
  const sequences = await loadSequences(starter);
  const genes = sequences.map((bases, i) => ({
    id: starter.ids[i],
    lineage: getLineage(starter.taxonomy, starter.taxa[i]).filter(([rank]) => rank !== 'species'),
    bases,
  }));
  return genes.filter(createRankNameGetter('genus'));
}

/**
 * Selects one source gene per genus for read simulation. The reference is sampled from the remaining genes.
 */
function holdOutSourceGenes(
  genes: Gene[],
  random: Random,
): { sources: Map<string, Gene>; reference: Gene[] } {
  const primerPair = new PrimerPair(primers);
  const genera = Map.groupBy(genes, createRankNameGetter('genus'));
  const sources = new Map<string, Gene>();
  for (const genus of Object.values(HABITATS).flatMap(Object.keys)) {
    sources.set(
      genus,
      random.shuffle(genera.get(genus)!).find((gene) => primerPair.findRegion(gene.bases))!,
    );
  }
  const heldOutGenes = new Set([...sources.values(), ...genera.get(UNKNOWN_GENUS)!]);
  const reference = [...Map.groupBy(genes, createRankNameGetter('family')).values()]
    .filter(
      (family) => family.some((gene) => heldOutGenes.has(gene)) || random.nextFloat() < OTHER_FAMILY_FRACTION,
    )
    .flatMap((family) => family.filter((gene) => !heldOutGenes.has(gene)));
  return { sources, reference };
}

function simulateSample(name: string, habitat: string, sources: Map<string, Gene>, random: Random) {
  const community = sampleCommunity(habitat, READS_PER_SAMPLE, random);
  const genes = community.map(([genus]) => sources.get(genus)!);
  const simulated = simulateReads(
    genes.map((gene) => gene.bases),
    {
      reads: community.map(([, readCount]) => readCount),
      length: READ_LENGTH,
      errorRate: 10 ** (-PHRED_SCORE / 10),
      primers,
      strand: 'forward',
      seed: random.nextInt(2 ** 31),
    },
  );
  const reads = simulated.reads.map((bases, i) => ({ bases, source: genes[simulated.sources[i]] }));
  return random.shuffle(reads).map((read, i) => ({ ...read, id: `${name}.${i + 1}` }));
}

export async function writeExample(
  { out, seed }: { out: string; seed: number },
  context: JobContext,
): Promise<Example> {
  const random = new Random(seed);
  const { sources, reference } = holdOutSourceGenes(await loadStarterGenes(context), random);
  const samples = Object.keys(HABITATS).flatMap((habitat) =>
    Array.from({ length: SAMPLES_PER_HABITAT }, (_, i) => {
      const name = `simulated-${habitat}-${i + 1}`;
      return {
        name,
        habitat,
        file: join('reads', `${name}.fastq`),
        reads: simulateSample(name, habitat, sources, random),
      };
    }),
  );
  const quality = String.fromCharCode(33 + PHRED_SCORE);
  const files = {
    'reference.fasta': reference
      .map((gene) => `>${gene.id} ${formatLabel(gene)}\n${decodeBases(gene.bases)}\n`)
      .join(''),
    'metadata.tsv': formatTsv([
      ['sample', 'habitat'],
      ...samples.map(({ name, habitat }) => [name, habitat]),
    ]),
    'truth.tsv': formatTsv([
      ['Feature ID', 'Taxon', 'source'],
      ...samples.flatMap(({ reads }) => reads.map(({ id, source }) => [id, formatLabel(source), source.id])),
    ]),
  };
  await writeDirectoryAtomically(out, context, async (directory) => {
    mkdirSync(join(directory, 'reads'));
    for (const [name, text] of Object.entries(files)) writeFileSync(join(directory, name), text);
    for (const { file, reads } of samples) {
      const records = reads.map(
        ({ id, bases }) => `@${id}\n${decodeBases(bases)}\n+\n${quality.repeat(bases.length)}\n`,
      );
      writeFileSync(join(directory, file), records.join(''));
    }
  });
  return {
    reference: join(out, 'reference.fasta'),
    samples: samples.map(({ name, file }) => ({ name, lanes: [[join(out, file)]] })),
    metadata: join(out, 'metadata.tsv'),
    truth: join(out, 'truth.tsv'),
  };
}
