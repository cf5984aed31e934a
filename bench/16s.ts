/**
 * Marker genes, beside SINTAX and mothur. With no arguments, every part runs.
 *
 *   accuracy [sintax mothur cometa MODEL ...] [SEED ...]
 *   published [rdp unite] [SEED ...]
 *   starter
 *   strains
 *   mock ["BUILD OPTIONS" ...]
 *   speed
 *   silva [build] [classify]
 */
import { benchmarkAccuracy } from './16s/accuracy.ts';
import { benchmarkMockCommunity, benchmarkSpeed } from './16s/miseq.ts';
import { benchmarkPublished } from './16s/published-accuracy.ts';
import { benchmarkStarter } from './16s/starter.ts';
import { benchmarkStrains } from './16s/strains.ts';
import { benchmarkSilvaScale } from './16s/silva.ts';

const withDefault = <Item>(values: Item[], defaults: Item[]) => (values.length ? values : defaults);

export default function runMarkerBenchmarks([part, ...options]: string[]): void {
  const seeds = options.map(Number).filter(Number.isInteger);
  const names = options.filter((option) => !Number.isInteger(Number(option)));
  const parts = {
    accuracy: () =>
      benchmarkAccuracy(
        withDefault(names, ['neighbours', 'cometa', 'sintax', 'mothur']),
        withDefault(seeds, [1, 2, 3, 4, 5]),
      ),
    mock: () =>
      benchmarkMockCommunity(withDefault(names, ['--model neighbours', '--model lr', '--method cometa'])),
    published: () => benchmarkPublished(withDefault(names, ['rdp', 'unite']), withDefault(seeds, [1, 2, 3])),
    starter: benchmarkStarter,
    strains: benchmarkStrains,
    speed: benchmarkSpeed,
    silva: () => benchmarkSilvaScale(withDefault(names, ['build', 'classify'])),
  };
  for (const [name, run] of Object.entries(parts)) if (name === (part ?? name)) run();
}
