import { expect, test } from 'vitest';
import { isInClade, getLineage, findLowestCommonAncestor } from '../../worker/contract/data/taxonomy.ts';
import { buildTree } from '../../worker/taxonomy/tree.ts';

const parseLineage = (text) => text.split(' ').map((level) => level.split(':'));
const LINEAGES = [
  'domain:A genus:X',
  'domain:B family:F genus:X',
  'domain:B family:F genus:Y',
  'domain:B',
].map(parseLineage);

test('a taxon is identified by its full path, and a clade is an index range', () => {
  const { taxonomy, taxa } = buildTree(LINEAGES);
  expect(Array.from(taxa, (taxon) => getLineage(taxonomy, taxon))).toEqual(LINEAGES);
  expect(Array.from(taxa, (taxon) => isInClade(taxonomy, taxon, taxa[3]))).toEqual([false, true, true, true]);
  expect(taxonomy.names[findLowestCommonAncestor(taxonomy, taxa[1], taxa[2])]).toBe('F');
});

test('ranks keep their order when a lineage skips one', () => {
  expect(buildTree(LINEAGES).taxonomy.rankOrder).toEqual(['domain', 'family', 'genus']);
});

test.each([
  [['domain:A genus:X species:x', 'domain:B phylum:P family:F'], 'domain phylum family genus species'],
  [['species:A strain:X', 'species:B subspecies:Y'], 'species subspecies strain'],
  [['genus:A pathway:P family:F'], 'genus pathway family'],
])('conventional order applies only to ranks that the lineages %j leave unordered', (lineages, order) => {
  expect(buildTree(lineages.map(parseLineage)).taxonomy.rankOrder).toEqual(order.split(' '));
});

test('the order of the references does not change the tree', () => {
  expect(buildTree(LINEAGES.toReversed()).taxonomy).toEqual(buildTree(LINEAGES).taxonomy);
});
