import { expect, test } from 'vitest';
import { findClade } from '../../worker/comparison/clades.ts';
import { buildTree } from '../../worker/taxonomy/tree.ts';

const LINEAGES = [
  ['Bacteria', 'Bacillaceae', 'Bacillus'],
  ['Bacteria', 'Bacillaceae', 'bacillus'],
  ['Animalia', 'Bacillidae', 'Bacillus'],
  ['Animalia', 'Diapheromeridae', 'Bacteria'],
  ['Bacteria'],
  ['efflux; inner membrane'],
];
const { taxonomy, taxa } = buildTree(
  LINEAGES.map((names) => names.map((name, depth) => [['domain', 'family', 'genus'][depth], name])),
);

test('finds every taxon by its lineage, including near duplicates and names with semicolons', () => {
  expect(LINEAGES.map((names) => findClade(taxonomy, names.join(';')))).toEqual([...taxa]);
});

test('matches a lineage suffix in any case and spacing, and prefers a complete lineage', () => {
  expect(findClade(taxonomy, ' bacillidae; BACILLUS;')).toBe(taxa[2]);
  expect(findClade(taxonomy, 'bacteria')).toBe(taxa[4]);
});

test.each([
  ['Bacillus', /Several taxa.*Animalia;Bacillidae;Bacillus or Bacteria;Bacillaceae;Bacillus/],
  ['Bacteria;Bacillaceae;BACILLUS', /Several taxa/],
  ['cillus', /no taxon/],
  [';', /no taxon/],
])('rejects "%s"', (text, expectedMessage) =>
  expect(() => findClade(taxonomy, text)).toThrow(expectedMessage),
);
