/**
 * `statistics agreement`: the mouse study's results beside vegan's, phyloseq's and lm's, and with shuffled labels.
 * `statistics discovery`: false discovery rate and power on simulated studies. `statistics speed`: 500 samples of
 * 10,000 ASVs; the names of analyses may follow. The default is all three.
 */
import { checkAgreement } from './statistics/agreement.ts';
import { measureDiscovery } from './statistics/discovery.ts';
import { timeAnalyses } from './statistics/speed.ts';

export default async function benchmarkStatistics([requested, ...analyses]: string[]): Promise<void> {
  const parts = {
    agreement: checkAgreement,
    discovery: measureDiscovery,
    speed: () => timeAnalyses(analyses),
  };
  for (const [name, run] of Object.entries(parts)) if (name === (requested ?? name)) await run();
}
