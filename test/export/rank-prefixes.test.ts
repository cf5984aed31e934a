import { expect, test } from 'vitest';
import { createLineageFormatter } from '../../worker/export/features.ts';
import { createTaxonomyFromRows, TreeBuilder } from '../../worker/taxonomy/tree.ts';

function formatLineage(ranks: string) {
  const builder = new TreeBuilder();
  builder.add(ranks.split(' ').map((rank) => [rank, rank]));
  const { taxonomy } = builder.finish();
  return createLineageFormatter(taxonomy, undefined, 'k')(taxonomy.names.length - 1).join(' ');
}

test('a non-standard rank never gets the prefix of another rank', () => {
  expect(formatLineage('domain phylum class subclass order suborder family genus')).toBe(
    'k__domain p__phylum c__class u__subclass o__order b__suborder f__family g__genus',
  );
  expect(formatLineage('domain supergroup division subdivision class species')).toBe(
    'k__domain u__supergroup i__division b__subdivision c__class s__species',
  );
});

test('local taxids lie beyond NCBI’s range, whichever format version stored them', () => {
  const createTaxids = (taxid: number, ncbi: boolean) => {
    const rows = [
      { parent: -1, rank: 'root', name: 'root', taxid: 1 },
      { parent: 0, rank: 'genus', name: 'Bacillus', taxid },
    ];
    return [...createTaxonomyFromRows(rows, ncbi).taxids];
  };
  expect(createTaxids(2, false)).toEqual([1, 2_000_000_002]);
  expect(createTaxids(2_000_000_002, false)).toEqual([1, 2_000_000_002]);
  expect(createTaxids(1386, true)).toEqual([1, 1386]);
});
