import { InputError } from '../contract/common/failure.ts';
import { formatCount } from '../contract/common/format.ts';
import { LIMITS } from '../contract/common/limits.ts';
import { forEachLine } from '../io/lines.ts';
import type { SourceOptions } from '../io/source.ts';
import { cleanName } from './label.ts';
import type { TaxonomyFiles } from './taxonomy-files.ts';

/** Maps each lineage (names joined by `;`) to its rank, from SILVA's tax_slv and RDP's taxid files. */
export async function readRankFiles(
  { silvaRanks, rdpRanks }: TaxonomyFiles,
  options: SourceOptions,
): Promise<Map<string, string>> {
  const ranks = new Map<string, string>();
  const addRank = (names: string[], rank: string | undefined, file: string) => {
    if (ranks.size > LIMITS.taxa)
      throw new InputError(`the file lists more than the limit of ${formatCount(LIMITS.taxa)} taxa.`, {
        file,
      });
    if (rank?.trim()) ranks.set(names.map(cleanName).join(';'), rank.trim());
  };
  for (const file of silvaRanks) {
    await forEachLine(file, options, (line) => {
      const [path, , rank] = line.split('\t');
      addRank(path.split(';').slice(0, -1), rank, file);
    });
  }
  for (const file of rdpRanks) {
    const nodes = new Map<string, string[]>();
    await forEachLine(file, options, (line) => {
      const fields = line.split('*');
      if (nodes.set(fields[0], fields).size > LIMITS.taxa)
        throw new InputError(`the file lists more than the limit of ${formatCount(LIMITS.taxa)} taxa.`, {
          file,
        });
    });
    for (const [taxid, [, , , , rank]] of nodes) {
      const names = [];
      for (let node = nodes.get(taxid); node?.[4] && node[2] !== '-1'; node = nodes.get(node[2])) {
        if (names.unshift(node[1]) > LIMITS.taxonomyDepth) {
          throw new InputError(
            `taxon ${taxid} is in a cycle, or deeper than the limit of ${LIMITS.taxonomyDepth} ranks.`,
            { file },
          );
        }
      }
      addRank(names, rank, file);
    }
  }
  return ranks;
}
