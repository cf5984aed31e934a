import { ROOT } from '../../contract/data/taxonomy.ts';
import { toSingleLine } from '../../io/delimited.ts';
import type { DirectoryFormat } from '../format.ts';

const formatDumpRow = (...fields: (string | number)[]) =>
  `${fields.map((field) => toSingleLine(String(field)).replaceAll('|', '_')).join('\t|\t')}\t|\n`;

export default (function* writeTaxdump({ taxonomy: { taxids, parents, ranks, names } }) {
  const nodes = ranks.map((rank, taxon) =>
    taxon === ROOT
      ? formatDumpRow(1, 1, 'no rank')
      : formatDumpRow(taxids[taxon], taxids[parents[taxon]], rank),
  );
  yield ['nodes.dmp', nodes.join('')];
  yield [
    'names.dmp',
    names.map((name, taxon) => formatDumpRow(taxids[taxon], name, '', 'scientific name')).join(''),
  ];
} satisfies DirectoryFormat);
