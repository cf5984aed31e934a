/** The starter reference on RDP's cyanobacteria and on real nanopore reads of a mock community. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { divideOrZero } from '../../worker/contract/common/format.ts';
import { formatSintaxRecord, readAllStarterGenes } from '../generated/genes.ts';
import { getWorkDirectory, printTable, requirePackages, SHARED } from '../harness.ts';
import { readGzippedText } from '../sequences.ts';
import { PEER_THRESHOLD, toPercent } from './accuracy.ts';
import { runMetamer, runSintax, type Calls } from './holdout.ts';
import { readRdpGenes } from './published.ts';

/** The ZymoBIOMICS gut standard, by the starter's names. */
const MEMBER_SPECIES =
  `Akkermansia_muciniphila Bacteroides_fragilis Bifidobacterium_adolescentis Clostridioides_difficile
  Clostridium_perfringens Enterococcus_faecalis Escherichia_coli Faecalibacterium_prausnitzii Fusobacterium_nucleatum
  Lactobacillus_fermentum Methanobrevibacter_smithii Prevotella_corporis Roseburia_hominis Salmonella_enterica
  Veillonella_rogosae`.split(/\s+/);

export function benchmarkStarter(): void {
  requirePackages('vsearch');
  const directory = getWorkDirectory('16s/starter-targets');
  const reference = readAllStarterGenes().map(({ names, bases }, id) => formatSintaxRecord(id, names, bases));
  writeFileSync(join(directory, 'sintax.fasta'), reference.join(''));
  const cyanobacteria = readRdpGenes().filter(({ names }) => names[1] === 'Cyanobacteriota');
  const nanopore = readGzippedText(join(SHARED, 'data/amplicons/zymo-nanopore.fastq.gz'))
    .split('\n')
    .filter((_, line) => line % 4 === 1)
    .map((bases, index) => ({ id: `read${index}`, bases }));
  const records = [...cyanobacteria, ...nanopore].map(({ id, bases }) => `>${id}\n${bases}\n`);
  writeFileSync(join(directory, 'all.fasta'), records.join(''));

  const metamer = runMetamer({ directory }, []);
  const sets = [
    { title: 'RDP cyanobacteria', queries: cyanobacteria, rank: 'phylum', expectedTaxa: ['Cyanobacteriota'] },
    { title: 'Zymo nanopore', queries: nanopore, rank: 'species', expectedTaxa: MEMBER_SPECIES },
  ];
  const rows = sets.flatMap(({ title, queries, rank, expectedTaxa }) => {
    function createRow(program: string, calls: Calls, threshold: number): string[] {
      const taxa = queries.flatMap(({ id }) => {
        const call = calls.get(id);
        return call && call.confidence >= threshold ? call.taxon : [];
      });
      const correctCount = taxa.filter((taxon) => expectedTaxa.includes(taxon)).length;
      const fractions = [correctCount / queries.length, (taxa.length - correctCount) / queries.length];
      return [
        title,
        rank,
        program,
        ...[...fractions, divideOrZero(correctCount, taxa.length)].map(toPercent),
      ];
    }
    return [
      createRow('PC-mer', metamer.getCalls(rank), metamer.threshold),
      createRow('SINTAX', runSintax({ directory }, rank), PEER_THRESHOLD),
    ];
  });
  printTable('Percent of queries', ['Queries', 'Rank', 'Program', 'Correct', 'Wrong', 'Precision'], rows);
}
