import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { referenceSchema } from '../../worker/contract/data/reference.ts';
import { getLineage } from '../../worker/contract/data/taxonomy.ts';
import { detectReference } from '../../worker/inspection/detect-reference.ts';
import { openReference } from '../../worker/taxonomy/open-reference.ts';
import { isPlaceholder } from '../../worker/taxonomy/placeholders.ts';
import { loadSequences } from '../../worker/taxonomy/reference.ts';
import { createTemporaryDirectory, createTestContext } from '../support/helpers.ts';

const BASES = 'ACGTTGCAAGGCTTAACCGGATATCGCGTAGCTAGCTAACG';
const formatFasta = (...headers) => headers.map((header) => `>${header}\n${BASES}\n`).join('');

function writeFiles(files) {
  const directory = createTemporaryDirectory();
  return Object.entries(files).map(([name, content]) => {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), content);
    return join(directory, name);
  });
}

const createZip = (files) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, Buffer.from(text)])));

/** Returns each sequence's lineage as `rank initial:name`, after reading the bases a second time. */
async function readLineages(params) {
  const reference = await openReference(referenceSchema.parse(params), createTestContext());
  expect(await loadSequences(reference)).toHaveLength(reference.taxa.length);
  return Array.from(reference.taxa, (taxon) =>
    getLineage(reference.taxonomy, taxon)
      .map(([rank, name]) => `${rank[0]}:${name}`)
      .join(' '),
  );
}

const readHeaderLineage = async (header, params = {}) =>
  (await readLineages({ reference: writeFiles({ 'a.fasta': formatFasta(header) }), ...params }))[0];

describe('headers', () => {
  const TROUT = 'p:Chordata c:Actinopteri o:Salmoniformes f:Salmonidae g:Salmo s:Salmo trutta';
  const MIDORI =
    'Eukaryota_2759;Chordata_7711;Actinopteri_186623;Salmoniformes_8006;Salmonidae_8015;Salmo_8028;Salmo trutta_8032';
  const addPrefixes = (prefixes) => MIDORI.split(';').map((name, level) => prefixes[level] + name);
  const BACILLUS = 'Bacteria;Bacillota;Bacilli;Bacillales;Bacillaceae;Bacillus';
  const SUBTILIS =
    'd:Bacteria p:Bacillota c:Bacilli o:Bacillales f:Bacillaceae g:Bacillus s:Bacillus subtilis';

  test.each([
    [MIDORI, `d:Eukaryota ${TROUT}`],
    [`ZZ1.1.1.400\troot_1;${MIDORI}`, `d:Eukaryota ${TROUT}`],
    [`ZZ1.1.1.400;tax=${addPrefixes([...'kpcofgs'].map((letter) => `${letter}:`))}`, `d:Eukaryota ${TROUT}`],
    [
      `ZZ1.1.1.400\troot_1;${addPrefixes('superkingdom_ phylum_ class_ order_ family_ genus_ species_'.split(' ')).join(';')}`,
      `d:Eukaryota ${TROUT}`,
    ],
    [
      MIDORI.replace('Salmoniformes', 'order_Salmonidae'),
      `d:Eukaryota ${TROUT.replace('o:Salmoniformes ', '')}`,
    ],
    [
      'T0-24|COI-5P|Norway|Animalia,Chordata,Actinopteri,Salmoniformes,Salmonidae,None,Salmo,Salmo trutta,None',
      `k:Animalia ${TROUT}`,
    ],
    [
      'T0-24|COI-5P|Norway|Animalia,Chordata,Actinopteri,Salmoniformes,Salmonidae,Salmoninae,None,Salmo,Salmo trutta,None',
      `k:Animalia ${TROUT}`,
    ],
    ['TEST000-24|Salmo trutta|COI-5P|AB123456', 'g:Salmo s:Salmo trutta'],
    ['ZZ1\tK__Eukaryota;P__Chordata;G__Salmo', 'd:Eukaryota p:Chordata g:Salmo'],
    [`${BACILLUS};subtilis;`, SUBTILIS],
    [`${BACILLUS};Bacillus_subtilis(RS_GCF_000000001.1)`, SUBTILIS],
    ['AB001438.1.1500 Bacillus subtilis', 'g:Bacillus s:Bacillus subtilis'],
    [
      'x k__Fungi;p__Ascomycota;f__Helotiales_fam_Incertae_sedis;g__Cadophora;s__Cadophora_sp',
      'k:Fungi p:Ascomycota g:Cadophora',
    ],
  ])('%s needs no option', async (header, expected) => {
    expect(await readHeaderLineage(header)).toBe(expected);
  });

  test('--ranks takes the binomial of a description, and refuses ranks that do not fit', async () => {
    const header = 'NC_1.3 Escherichia coli str. K-12, complete genome';
    expect(await readHeaderLineage(header, { ranks: ['genus', 'species'] })).toBe(
      'g:Escherichia s:Escherichia coli',
    );
    for (const [text, ranks, message] of [
      [header, 'phylum,class,species', 'is a description'],
      ['x1 Escherichia coli', 'family,genus', 'is a description'],
      [BACILLUS, 'phylum,class,order,family,genus,species', 'start with the domain Bacteria'],
    ])
      await expect(readHeaderLineage(text, { ranks: ranks.split(',') })).rejects.toThrow(message);
  });
});

describe('placeholders', () => {
  test.each(
    `uncultured|uncultured_bacterium|unidentified|Unknown Family|Incertae Sedis|Fungi_gen_Incertae_sedis|None|gut_metagenome|Lachnospiraceae_unclassified|unclassified_Bacteria|Muribaculaceae_ge|Bacillus sp.|Fungi_sp|Bacillus sp. A12|Lachnospiraceae bacterium|Parent_X`.split(
      '|',
    ),
  )('%s is one', (name) => expect(isPlaceholder(name, 'Parent', 'marker-genes')).toBe(true));

  test.each(
    `UBA1234|Lachnospiraceae NK4A136 group|Bacillus sp900000001|Clostridium_X|Incertae Sedis XI|Bifidobacterium|[Eubacterium] coprostanoligenes group|Nonomuraea`.split(
      '|',
    ),
  )('%s is a taxon', (name) => expect(isPlaceholder(name, 'Parent', 'marker-genes')).toBe(false));

  test('an unnamed isolate is a taxon among genomes', () => {
    expect(isPlaceholder('Synechococcus sp. PCC 7002', 'Synechococcus', 'genomes')).toBe(false);
  });

  test('a sequence with nothing else is left out', async () => {
    const reference = writeFiles({ 'a.fasta': formatFasta('a k__unidentified', 'b k__Fungi') });
    expect(await readLineages({ reference })).toEqual(['k:Fungi']);
  });
});

describe('tables', () => {
  test('Emu’s table labels by the taxid that starts the id', async () => {
    const [fasta, table] = writeFiles({
      'species_taxid.fasta': formatFasta("8032:emu_db:1 ['NR_1 Salmo trutta']"),
      'taxonomy.tsv':
        'tax_id\tspecies\tgenus\tclade\tsuperkingdom\tsubspecies\n8032\tSalmo trutta\tSalmo\t\tEukaryota\t\n',
    });
    expect(await readLineages({ reference: [fasta], taxonomy: [table] })).toEqual([
      'd:Eukaryota g:Salmo s:Salmo trutta',
    ]);
  });

  test('one row cannot label the same id in two files, but a row for each file can', async () => {
    const [a, b, byId, byFile] = writeFiles({
      'a.fasta': formatFasta('contig_1'),
      'b.fasta': formatFasta('contig_1'),
      'ids.tsv': 'id\tgenus\ncontig_1\tSalmo\n',
      'files.tsv': 'id\tgenus\na\tSalmo\nb\tEsox\n',
    });
    await expect(readLineages({ reference: [a, b], taxonomy: [byId] })).rejects.toThrow(
      /ambiguous: "contig_1" is in both .*a\.fasta and .*b\.fasta/,
    );
    expect(await readLineages({ reference: [a, b], taxonomy: [byFile] })).toEqual(['g:Salmo', 'g:Esox']);
  });
});

describe('downloads', () => {
  const formatReport = (accession, organismName, taxId) =>
    JSON.stringify({ accession, organism: { organismName, taxId } });
  const DATASET = {
    'ncbi_dataset/data/GCF_000000001.1/GCF_000000001.1_A_genomic.fna': formatFasta('NC_1.1 chromosome'),
    'ncbi_dataset/data/GCF_000000001.1/cds_from_genomic.fna': formatFasta('lcl|NC_1.1_cds_1'),
    'ncbi_dataset/data/GCF_000000002.1/GCF_000000002.1_B_genomic.fna': formatFasta('NC_2.1 segment 1'),
    'ncbi_dataset/data/assembly_data_report.jsonl': `${formatReport('GCF_000000001.1', 'Escherichia coli K-12', 562)}\n${formatReport('GCF_000000002.1', 'Measles morbillivirus', 9)}\n`,
  };
  const formatDump = (...rows) => rows.map((row) => `${row.join('\t|\t')}\t|\n`).join('');

  test('NCBI Datasets is labelled by its report, as a directory or a zip, with or without the dump', async () => {
    const directory = dirname(dirname(writeFiles(DATASET)[3]));
    const [zip, dump] = writeFiles({
      'ncbi_dataset.zip': createZip(DATASET),
      'taxdmp.zip': createZip({
        'nodes.dmp': formatDump([1, 1, 'no rank'], [2, 1, 'domain'], [562, 2, 'species'], [9, 1, 'species']),
        'names.dmp': formatDump(
          ...[
            [2, 'Bacteria'],
            [562, 'E. coli'],
            [9, 'MeV'],
          ].map((row) => [...row, '', 'scientific name']),
        ),
        'readme.txt': 'text',
      }),
    });
    for (const path of [directory, zip]) {
      expect(await readLineages({ reference: [path] })).toEqual([
        'g:Escherichia s:Escherichia coli',
        's:Measles morbillivirus',
      ]);
      expect(await readLineages({ reference: [path], taxonomy: [dump] })).toEqual([
        'd:Bacteria s:E. coli',
        's:MeV',
      ]);
    }
    expect(await detectReference({ taxonomy: [], files: [dump, zip] })).toMatchObject({
      reference: [zip],
      taxonomy: [dump],
    });
  });

  test('two .qza files are sequences and taxonomy', async () => {
    const files = writeFiles({
      'seqs.qza': createZip({ 'u/metadata.yaml': 'a', 'u/data/dna-sequences.fasta': formatFasta('a') }),
      'tax.qza': createZip({
        'u/data/taxonomy.tsv': 'Feature ID\tTaxon\na\td__Bacteria; g__Cobetia\n',
        'u/provenance/action/ids.tsv': 'id\na\n',
      }),
    });
    expect(await readLineages(await detectReference({ taxonomy: [], files }))).toEqual([
      'd:Bacteria g:Cobetia',
    ]);
  });

  test('a UNITE release gives its dynamic set once', async () => {
    const [first] = writeFiles({
      'sh_refs_qiime_ver10_dynamic_1.fasta': formatFasta('SH1'),
      'sh_refs_qiime_ver10_97_1.fasta': formatFasta('SH1'),
      'developer/sh_refs_qiime_ver10_dynamic_1_dev.fasta': formatFasta('SH1'),
      'sh_taxonomy_qiime_ver10_dynamic_1.txt': 'SH1\tk__Fungi;g__Amanita\n',
      'sh_taxonomy_qiime_ver10_97_1.txt': 'SH1\tk__Fungi;g__Russula\n',
    });
    const archive = join(createTemporaryDirectory(), 'unite.tgz');
    execFileSync('tar', ['czf', archive, '-C', dirname(first), '.']);
    expect(await readLineages({ reference: [archive] })).toEqual(['k:Fungi g:Amanita']);
  });
});
