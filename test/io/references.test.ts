import { writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import writeExcelFile from 'write-excel-file/node';
import type { ReferenceParams } from '../../worker/contract/data/reference.ts';
import { openReference } from '../../worker/taxonomy/open-reference.ts';
import { runCli, createTestContext } from '../support/helpers.ts';
import { runPreview, readRecords, writeTemporaryFiles } from './support.ts';

type Files = Record<string, string | Uint8Array>;
type Settings = Partial<ReferenceParams>;

const createFasta = (...headers: string[]) => headers.map((header) => `>${header}\nACGT\n`).join('');

/** Formats each sequence as `id rank:name/rank:name`, abbreviating the main ranks to their first letter. */
async function readLabels(files: Files, settings: Settings = {}) {
  const abbreviateRank = (rank: string) =>
    rank.replace(/^(domain|kingdom|phylum|class|order|family|genus|species)$/, rank[0]);
  const records = await readRecords({ files: writeTemporaryFiles(files), as: 'reference', ...settings });
  return records.map(
    ({ id, lineage }) =>
      `${id} ${lineage!.map(([rank, name]) => `${abbreviateRank(rank)}:${name}`).join('/')}`,
  );
}

describe('labels in headers', () => {
  test.each([
    ['SINTAX', 'x;size=2;tax=d:Fungi,g:G h;', 'x d:Fungi/g:G h'],
    ['PR2 (UTAX)', 'x;tax=k:Eukaryota,d:TSAR,p:A-B,c:C', 'x d:Eukaryota/supergroup:TSAR/division:A-B/c:C'],
    [
      'PR2',
      'x|18S_rRNA|nucleus||Eukaryota|S|D|C|O|F|G|G_s',
      'x d:Eukaryota/supergroup:S/division:D/c:C/o:O/f:F/g:G/s:G_s',
    ],
    ['RDP', 'x G sp.; 1\tLineage=Root;rootrank;Archaea;domain;"P";phylum;unclassified_P;', 'x d:Archaea/p:P'],
    ['RDP training set', 'x\tRoot;Archaea;"P";C', 'x d:Archaea/p:P/c:C'],
    ['UNITE', 'G_sp|x|SH1.10FU|refs|k__Fungi;g__G;s__unidentified', 'x k:Fungi/g:G/s:unidentified'],
    ['UNITE', 'x|k__Fungi;p__P|SH1.10FU', 'x k:Fungi/p:P'],
    ['GTDB', 'x~c d__Archaea;g__G_A;s__G_A s [location=1..4] [ssu_len=4]', 'x~c d:Archaea/g:G_A/s:G_A s'],
    ['SILVA', 'X.1.4 Archaea;P;[C] group;some organism', 'X.1.4 d:Archaea/p:P/c:[C] group'],
    [
      'SILVA',
      'X.1.4 Eukaryota;A;B;C;D;E;F;x y',
      'X.1.4 d:Eukaryota/level 2:A/level 3:B/level 4:C/level 5:D/level 6:E/level 7:F',
    ],
    ['DADA2', 'Archaea;P;;Order X;', '1 d:Archaea/p:P/o:Order X'],
    ['DADA2', 'k__Fungi;p__P;', '1 k:Fungi/p:P'],
    ['Lineage in the header', 'x some gene d__Archaea; p__; c__C', 'x d:Archaea/c:C'],
    ['Lineage in the header', 'x G s (T); A1\tArchaea; P', 'x d:Archaea/p:P'],
  ])('%s: %s', async (dialect, header, expected) => {
    const files = { 'a.fa': createFasta(header) };
    expect(await readLabels(files)).toEqual([expected]);
    expect(await runPreview({ files: writeTemporaryFiles(files) })).toMatchObject({
      as: 'reference',
      dialects: [dialect],
    });
  });

  test('a description is not parsed as a label unless ranks are specified', async () => {
    const files = { 'a.fa': createFasta('x F G s t', 'y F') };
    await expect(readLabels(files)).rejects.toThrow(/record 1 \(x\).*no taxonomy.*--ranks/);
    await expect(readLabels({ 'a.fa': createFasta('x uncultured Bacteria; clone 4') })).rejects.toThrow(
      /no taxonomy/,
    );
    await expect(readLabels(files, { ranks: ['family', 'genus'] })).rejects.toThrow(/4 names.*2 ranks/);
    expect(await readLabels(files, { ranks: ['Family', 'genus', 'species'] })).toEqual([
      'x f:F/g:G/s:s t',
      'y f:F',
    ]);
  });

  test.each([
    ['x F G', ['level 1', 'level 2']],
    ['x Archaea;;C', ['domain', 'phylum', 'class']],
    ['x;tax=g:G', []],
  ])('the preview offers the levels of "%s" for naming', async (header, levels) => {
    expect(
      await runPreview({ files: writeTemporaryFiles({ 'a.fa': createFasta(header) }), as: 'reference' }),
    ).toMatchObject({
      levels,
    });
  });

  test('bare accessions are a reference that lacks its table, and other bare ids are reads', async () => {
    expect(
      await runPreview({ files: writeTemporaryFiles({ a: createFasta('NR_123456.1') }) }),
    ).toHaveProperty('refusal', expect.stringMatching(/no taxonomy/));
    expect(
      await runPreview({ files: writeTemporaryFiles({ a: createFasta('SRR1234567.1') }) }),
    ).toMatchObject({ as: 'reads' });
  });

  test('ranks come from RDP’s and SILVA’s own lists', async () => {
    const rdp = '0*Root*-1*0*rootrank\n1*Archaea*0*1*domain\n2*"S"*1*2*subclass\n';
    expect(await readLabels({ 'a.fa': createFasta('x\tRoot;Archaea;"S"'), rdp })).toEqual([
      'x d:Archaea/subclass:S',
    ]);
    const silva = 'Eukaryota;\t4\tdomain\t\t\nEukaryota;A;\t5\tmajor_clade\t\t138\n';
    expect(await readLabels({ 'a.fa': createFasta('X.1.4 Eukaryota;A;x y'), silva })).toEqual([
      'X.1.4 d:Eukaryota/major_clade:A',
    ]);
  });

  test('equal names under different parents are different taxa', async () => {
    const files = writeTemporaryFiles({
      'a.fa': createFasta('x;tax=f:A,g:Morus', 'y;tax=f:B,g:Morus', 'z;tax=f:B'),
    });
    expect(await runPreview({ files })).toMatchObject({ ranks: [{ taxa: 2 }, { rank: 'genus', taxa: 2 }] });
  });
});

describe('labels in tables', () => {
  const EXPECTED = ['x d:Archaea/p:P/c:C', 'y.1 d:Archaea/c:C 2'];
  const sequences = createFasta('x gene', 'y.1');

  test.each([
    [
      'QIIME 2',
      'Feature ID\tTaxon\tConfidence\ny.1\td__Archaea; p__; c__C 2\t1\nx\td__Archaea; p__P; c__C\t1\n',
    ],
    [
      'no header, spare and repeated rows',
      'z\tk__B\nx\tk__Archaea;p__P;c__C;o__\ny\tk__Archaea;c__C 2\nx\tk__Archaea;p__P;c__C\n',
    ],
    ['numbered depths', 'x\tD_0__Archaea;D_1__P;D_2__C\ny.1\tD_0__Archaea;D_1__;D_2__C 2\n'],
    ['mothur, with confidences', 'x\tArchaea(100);P(99);C(80);\ny.1\tArchaea;;C 2;\n'],
    ['a column for each rank', 'My set;;;\n"";Kingdom;PHYLUM;Class\nx;Archaea;P;C\ny.1;Archaea;NA;"C\n2"\n'],
    ['columns in any order', 'n,class,name,domain,phylum\n1,C,x,Archaea,P\n2,C 2,y.1,Archaea,\n'],
    ['the id last', 'Taxon\tFeature ID\nArchaea;P;C\tx\nArchaea;;C 2\ty.1\n'],
    ['the id last, with no name', 'Class,Phylum,Domain,\nC,P,Archaea,x\nC 2,,Archaea,y.1\n'],
    ['an unquoted lineage', 'id;Taxon\nx;d__Archaea;p__P;c__C\ny.1;d__Archaea;c__C 2\n'],
    ['commas, and no header', 'x,Archaea,P,C\ny.1,Archaea,,C 2\n'],
  ])('%s', async (_, table) => {
    expect(await readLabels({ 'a.fa': sequences, table })).toEqual(EXPECTED);
  });

  test('a workbook', async () => {
    const rows = [
      ['ID', 'Domain', 'Phylum', 'Class'],
      ['x', 'Archaea', 'P', 'C'],
      ['y.1', 'Archaea', null, 'C 2'],
    ];
    expect(await readLabels({ 'a.fa': sequences, 'a.xlsx': await writeExcelFile(rows).toBuffer() })).toEqual(
      EXPECTED,
    );
  });

  test('a Greengenes epithet is prefixed with its genus', async () => {
    expect(await readLabels({ 'a.fa': createFasta('7'), table: '7\tk__Archaea; g__G; s__e\n' })).toEqual([
      '7 d:Archaea/g:G/s:G e',
    ]);
  });

  test('a row may label a whole file', async () => {
    const files = {
      'GCF_000000001.1_x.fna': createFasta('a', 'b'),
      'two.fa': createFasta('c'),
      table: 'ident,genus\nGCF_000000001.1,G\ntwo,H\n',
    };
    expect(await readLabels(files)).toEqual(['a g:G', 'b g:G', 'c g:H']);
  });

  test('sequences with no valid label are listed, and skipped on request', async () => {
    const files = {
      'a.fa': createFasta('a', 'b', 'c', 'd', 'e'),
      table: 'id,genus,source\nb,,1\nc,G,2\nd,G,3\nd,H,3\ne,H,4\n',
    };
    const paths = writeTemporaryFiles(files);
    const causes = [/no row/, /line 2.*empty/, /two different lineages.*line 4.*line 5/];
    const listed = causes.map((cause) => ({ cause: expect.stringMatching(cause) }));
    expect(await runPreview({ files: paths })).toMatchObject({ unlabelled: { count: 3, listed } });
    await expect(readLabels(files)).rejects.toThrow(/record 1 \(a\).*either: b, d\..*--skip-unlabelled/);
    expect(await readLabels(files, { skipUnlabelled: true })).toEqual(['c g:G', 'e g:H']);

    const context = createTestContext();
    const reference = await openReference(
      { reference: [paths[0]], taxonomy: [paths[1]], skipUnlabelled: true },
      context,
    );
    expect(reference.getColumn('Source')).toEqual(['2', '4']);
    expect(() => reference.getColumn('site')).toThrow(/id, genus, source/);
    expect(context.notes).toEqual([expect.stringMatching(/Left out 3 sequences/)]);
  });
});

describe('groups that are not taxa', () => {
  const files = { 'p/a.fa': createFasta('x', 'y'), 'q/b.fa': createFasta('x') };

  test('groups by file, directory or sequence, without merging equal names', async () => {
    expect(await readLabels(files, { labelBy: 'file' })).toEqual(['x file:a', 'y file:a', 'x file:b']);
    expect(await readLabels(files, { labelBy: 'folder' })).toEqual([
      'x folder:p',
      'y folder:p',
      'x folder:q',
    ]);
    expect((await readLabels(files, { labelBy: 'folder', ranks: ['pathogen'] }))[0]).toBe('x pathogen:p');
    expect(await readLabels(files, { labelBy: 'sequence' })).toEqual([
      'x sequence:x (a.fa, record 1)',
      'y sequence:y',
      'x sequence:x (b.fa, record 1)',
    ]);
  });

  test('groups by any table column', async () => {
    const labelled = { 'a.fa': createFasta('x'), table: 'name\tgenus\tRole\nx\tG\tnitrifier\n' };
    expect(await readLabels(labelled, { labelBy: 'role' })).toEqual(['x role:nitrifier']);
    expect(await readLabels(labelled, { ranks: ['role', 'genus'] })).toEqual(['x role:nitrifier/g:G']);
    await expect(readLabels(labelled, { labelBy: 'site' })).rejects.toThrow(/name, genus, Role/);
  });
});

describe('NCBI taxonomy', () => {
  const formatDump = (rows: string) =>
    rows
      .split(' ')
      .map((row) => `${row.replaceAll('_', ' ').replaceAll(',', '\t|\t')}\t|\n`)
      .join('');
  const DUMP = {
    'nodes.dmp': formatDump('1,1,no_rank,- 9,8,no_rank,- 8,5,genus,- 5,2,clade,- 2,1,superkingdom,-'),
    'names.dmp': formatDump(
      '1,root,,scientific_name 8,Old,,synonym 8,G,,scientific_name 2,Archaea,,scientific_name',
    ),
    'merged.dmp': formatDump('70,8'),
  };

  test.each<[string, string, Files]>([
    ['x|kraken:taxid|9 gene', 'x', {}],
    ['kraken:taxid|70|x', 'x', {}],
    ['x', 'x', { map: 'w\t2\r\nx\t8\r\n' }],
    [
      'X1.2',
      'X1.2',
      { map: gzipSync('accession\taccession.version\ttaxid\tgi\nX1\tX1.1\t2\t0\nX1\tX1.2\t8\t0\n') },
    ],
    ['X1.3', 'X1.3', { map: 'accession\taccession.version\ttaxid\tgi\nX1\tX1.2\t8\t0\n' }],
    ['gi|44|ref|X1.2|', 'gi|44|ref|X1.2|', { map: '4\t2\n44\t8\n' }],
    ['x', 'x', { table: 'id,note,Taxid\nx,y,8\n' }],
  ])('%s (%#)', async (header, id, map) => {
    expect(await readLabels({ 'a.fa': createFasta(header), ...DUMP, ...map })).toEqual([
      `${id} d:Archaea/g:G`,
    ]);
  });

  test('Viruses is a domain, though NCBI calls it an acellular root', async () => {
    const viral = {
      'nodes.dmp': formatDump('1,1,no_rank,- 3,1,acellular_root,- 4,3,realm,-'),
      'names.dmp': formatDump('3,Viruses,,scientific_name 4,Riboviria,,scientific_name'),
    };
    expect(await readLabels({ 'a.fa': createFasta('kraken:taxid|4|x'), ...viral })).toEqual([
      'x d:Viruses/realm:Riboviria',
    ]);
  });

  test('the tree retains NCBI taxids, and the dump may be specified as a directory', async () => {
    const [sequences, nodes] = writeTemporaryFiles({
      'a.fa': createFasta('kraken:taxid|9|x'),
      ...DUMP,
      'readme.txt': 'x',
    });
    const { taxonomy } = await openReference(
      { reference: [sequences], taxonomy: [dirname(nodes)] },
      createTestContext(),
    );
    expect([taxonomy.ncbi, ...taxonomy.taxids]).toEqual([true, 1, 2, 8]);
  });

  test.each<[Files, RegExp]>([
    [{ 'a.fa': createFasta('kraken:taxid|77|x') }, /record 1 \(x\).*77.*not in the taxonomy/],
    [{ 'a.fa': createFasta('x'), map: 'x\t8\nx\t2\n' }, /two different lineages/],
    [{ 'nodes.dmp': formatDump('1,1,no_rank,- 8,5,genus,- 5,8,family,-') }, /nodes.dmp.*cycle/],
    [{ 'nodes.dmp': formatDump('1,1,no_rank,- 8,5,genus,-') }, /nodes.dmp.*taxon 5 is missing/],
    [{ 'names.dmp': formatDump('2,Archaea,,scientific_name') }, /taxon 8.*no scientific name/],
  ])('rejects invalid taxonomy %#', async (files, cause) => {
    await expect(readLabels({ 'a.fa': createFasta('kraken:taxid|8|x'), ...DUMP, ...files })).rejects.toThrow(
      cause,
    );
  });
});

test('warns about names that differ only in case', async () => {
  const context = createTestContext();
  await openReference(
    { reference: writeTemporaryFiles({ a: createFasta('x;tax=g:Abc', 'y;tax=g:abc') }), taxonomy: [] },
    context,
  );
  expect(context.notes).toEqual([expect.stringMatching(/"Abc" and "abc"/)]);
});

test('a reference that changes between passes is an error', async () => {
  const [file] = writeTemporaryFiles({ 'a.fa': createFasta('x;tax=g:G') });
  const reference = await openReference({ reference: [file], taxonomy: [] }, createTestContext());
  writeFileSync(file, '>x;tax=g:G\nTTTT\n');
  await expect(Array.fromAsync(reference.batches())).rejects.toThrow(/changed/);
});

test('the command prints the samples that it can read, and exits with 2 for those that it cannot', () => {
  const files = writeTemporaryFiles({ 'good.fa': createFasta('x'), 'cut.fq': '@a\nAC\n+\nII\n@b\nAC' });
  const { status, stdout, stderr } = runCli(['inspect', ...files, '--records']);
  expect([status, stdout]).toEqual([2, '{"id":"x","sequence":"ACGT"}\n']);
  expect(stderr).toMatch(/^metamer: .*cut\.fq, record 2 \(b\): .*\n$/);
});
