import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { STARTER } from '../../worker/contract/data/starter.ts';
import { resolvePackagePath } from '../../worker/package.ts';

const headers = gunzipSync(readFileSync(resolvePackagePath(STARTER.file)))
  .toString()
  .match(/^>.*/gm);

test.each([
  ['g__Anabaena;', 'p__Cyanobacteriota;'],
  ['o__Chloroplast;', 'p__Cyanobacteriota;'],
  ['f__Mitochondria;', 'o__Rickettsiales;'],
  ['g__Megamonas;', 's__Megamonas '],
  ['s__Bacillus subtilis', 'p__Bacillota;'],
  ['s__Shigella ', 'g__Escherichia;'],
])('every starter record with %s has %s', (name, expected) => {
  const matching = headers.filter((header) => header.includes(name));
  expect(matching).not.toEqual([]);
  expect(matching.filter((header) => !header.includes(expected))).toEqual([]);
});

test('the starter has the number of genes that its description states', () => {
  expect(STARTER.description).toContain(headers.length.toLocaleString('en'));
});
