/** Collects the evidence that species verdicts need, while a sample is classified. */
import type { Genome, SpeciesEvidence } from '../../../classifier/species-evidence.ts';
import { Uint32List } from '../../../runtime/growable.ts';
import type { Colours } from '../index/colours.ts';
import type { StoredSketches } from '../index/sketches.ts';
import type { Engine, ObservedShard } from '../search/engine.ts';
import { ClassCollector } from './class-collector.ts';

/** Sites per lookup task. */
const TASK_SITES = 1 << 14;

function createSpeciesVisitor({ memory, addresses, taxonSpecies }: Colours) {
  const words = new Int32Array(memory.buffer);
  return (colour: number, visit: (species: number) => void) => {
    const offset = addresses[colour] / 4;
    for (let i = 1, previous = -1; i <= words[offset]; i++) {
      const species = taxonSpecies[2 * words[offset + i]];
      if (species !== previous) visit((previous = species));
    }
  };
}

/** Inverts the colours: returns a function that lists those of a species. */
function indexColoursBySpecies(colours: Colours): (species: number) => Uint32Array {
  const visitSpecies = createSpeciesVisitor(colours);
  const colourCount = colours.addresses.length;
  const starts = new Uint32Array(colours.taxonSpecies.length / 2 + 2);
  for (let colour = 0; colour < colourCount; colour++)
    visitSpecies(colour, (species) => starts[species + 2]++);
  for (let i = 1; i < starts.length; i++) starts[i] += starts[i - 1];
  const lists = new Uint32Array(starts[starts.length - 1]);
  for (let colour = 0; colour < colourCount; colour++)
    visitSpecies(colour, (species) => (lists[starts[species + 1]++] = colour));
  return (species) => lists.subarray(starts[species], starts[species + 1]);
}

/** The data that all samples of one classifier share. */
interface SpeciesReference {
  k: number;
  engine: Engine;
  sketches?: StoredSketches;
  getColours: (species: number) => Uint32Array;
}

export function createSpeciesReference(
  k: number,
  engine: Engine,
  sketches?: StoredSketches,
): SpeciesReference {
  return { k, engine, sketches, getColours: indexColoursBySpecies(engine.colours) };
}

export class SpeciesCollector extends ClassCollector {
  private readonly reference: SpeciesReference;
  private readonly observedColours = new Uint32List();
  private readonly observedSites = new Uint32List();

  constructor(reference: SpeciesReference, temporaryDirectory: string) {
    super(temporaryDirectory);
    this.reference = reference;
  }

  async addShard({ colourCounts, findObservedKmers }: ObservedShard): Promise<void> {
    const { sketches, engine } = this.reference;
    const visitSpecies = createSpeciesVisitor(engine.colours);
    const observedSpecies = new Set<number>();
    for (let offset = 0; offset < colourCounts.length; offset += 3)
      visitSpecies(colourCounts[offset], (species) => observedSpecies.add(species));
    for (const value of colourCounts) this.observedColours.push(value);
    if (!sketches) return;

    const ranges = splitIntoRanges(sketches.genomes.filter(({ species }) => observedSpecies.has(species)));
    let rangeIndex = 0;
    for await (const pairs of findObservedKmers(
      ranges.values().map(([from, to]) => sketches.kmers.slice(2 * from, 2 * to)),
    )) {
      const [firstSite] = ranges[rangeIndex++];
      for (let offset = 0; offset < pairs.length; offset += 2) {
        this.observedSites.push(firstSite + pairs[offset]);
        this.observedSites.push(pairs[offset + 1]);
      }
    }
  }

  finish(matchCutoff?: number): SpeciesEvidence {
    const { k, engine, sketches, getColours } = this.reference;
    return {
      k,
      matchCutoff,
      classes: this.table,
      readClassBlocks: () => this.readBlocks(),
      colours: { kmerCounts: engine.colourKmerCounts, observed: this.observedColours.drain(), getColours },
      sketches,
      observedSites: this.observedSites.drain(),
    };
  }
}

/** Returns the sites of `genomes` as ranges, joining adjacent genomes up to `TASK_SITES`. */
function splitIntoRanges(genomes: Genome[]): [from: number, to: number][] {
  const ranges: [number, number][] = [];
  for (const { firstSite, endSite } of genomes) {
    const last = ranges.at(-1);
    if (last?.[1] === firstSite && endSite - last[0] <= TASK_SITES) last[1] = endSite;
    else ranges.push([firstSite, endSite]);
  }
  return ranges;
}
