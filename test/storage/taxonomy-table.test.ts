import { expect, test } from 'vitest';
import { readDocuments, writeDocuments } from '../../worker/storage/documents.ts';
import { buildTree } from '../../worker/taxonomy/tree.ts';
import { createTemporaryDirectory } from '../support/helpers.ts';

test('a taxonomy passes its checksum, whatever characters its names have', () => {
  const names = ['a\0b', 'b\ud800', 'c𝛼"\\'];
  const directory = createTemporaryDirectory();
  writeDocuments(directory, 'result', {}, buildTree(names.map((name) => [['genus', name]])).taxonomy);
  const taxonomy = readDocuments(directory, 'result', (documents) => documents.readTaxonomy());
  expect(taxonomy.names).toEqual(['root', 'a\0b', 'b\ufffd', 'c𝛼"\\']);
});
