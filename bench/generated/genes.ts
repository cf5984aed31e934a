/** 16S references of any size, made by mutating the starter's genes. */
import { STARTER } from '../../worker/contract/data/starter.ts';
import { addErrors } from '../../worker/sequence/simulate.ts';
import { resolvePackagePath } from '../../worker/package.ts';
import { Random } from '../../worker/runtime/random.ts';
import { readGzippedText } from '../sequences.ts';

const FOUNDER_DIVERGENCE = 0.02;
const MEMBER_DIVERGENCE = 0.015;

/** The starter's genes, each with a name or '' for every rank from domain to species. */
export function readAllStarterGenes(): { names: string[]; bases: string }[] {
  return Array.from(
    readGzippedText(resolvePackagePath(STARTER.file)).matchAll(/^>\S+ (.*)\n(.*)/gm),
    ([, lineage, bases]) => ({
      names: lineage.split(';').map((name) => name.slice('d__'.length).replace(/\W/g, '_')),
      bases,
    }),
  );
}

/** The starter's genes that have a name at every rank from domain to genus, with those names. */
export const readStarterGenes = () =>
  readAllStarterGenes()
    .map(({ names, bases }) => ({ names: names.slice(0, -1), bases }))
    .filter(({ names }) => names.every(Boolean));

/** Empty names are left out. */
export function formatSintaxRecord(id: number | string, names: string[], bases: string): string {
  const levels = names.flatMap((name, level) => (name ? `${'dpcofgs'[level]}:${name}` : []));
  return `>${id};tax=${levels.join(',')};\n${bases}\n`;
}

/** Each genus descends from one gene of the starter, and has that gene's lineage. */
export function* generateGenera(genera: number, genesPerGenus: number, seed: number) {
  const random = new Random(seed);
  for (const [genus, { names, bases }] of random.shuffle(readStarterGenes()).slice(0, genera).entries()) {
    const founder = addErrors(Buffer.from(bases), FOUNDER_DIVERGENCE, random);
    const createMember = () => addErrors(Buffer.from(founder), MEMBER_DIVERGENCE, random);
    yield {
      names: names.with(-1, `${names.at(-1)}_${genus}`),
      genes: Array.from({ length: genesPerGenus }, createMember),
    };
  }
}
