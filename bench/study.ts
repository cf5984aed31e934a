/**
 * `study sop`: a real study, checked with R, biom and Krona. `study exports`: 96 samples written out.
 * `study samples`, `study reports` and `study million`: runs in the app; tabs may follow. The default is all five.
 */
import { timeExports } from './study/exports.ts';
import { timeScreens } from './study/screens.ts';
import { checkSop } from './study/sop.ts';

export default async function benchmarkStudy([requested, ...tabs]: string[]): Promise<void> {
  const parts = {
    sop: checkSop,
    exports: timeExports,
    samples: () => timeScreens('samples', tabs),
    reports: () => timeScreens('reports', tabs),
    million: () => timeScreens('million', tabs),
  };
  for (const [name, run] of Object.entries(parts)) if (name === (requested ?? name)) await run();
}
