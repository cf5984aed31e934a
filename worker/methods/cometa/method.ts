import type { Method } from '../../classifier/method.ts';
import { formatLowBreadthWarning } from '../../contract/queries/cometa.ts';
import { readSketches } from './index/sketches.ts';
import { createSpeciesReference, SpeciesCollector } from './evidence/species-collector.ts';
import { getKmerDensities } from './evidence/applicability.ts';
import { openEngine } from './search/engine.ts';
import { classifyBatches } from './search/classify-batches.ts';
import { getMaxBatchRecords } from './search/list-batches.ts';
import { EvidenceBuilder } from './evidence/evidence.ts';
import { buildGroups } from './index/groups.ts';
import { isPlainDescent, createRule } from './score/rule.ts';
import { openIndex } from './index/stored.ts';

export default {
  build: async (...parameters) => (await import('./build-classifier.ts')).buildClassifier(...parameters),

  async open(stored, settings, context) {
    const { taxonomy, info } = stored;
    const index = openIndex(stored);
    const calibrated = isPlainDescent(settings) ? index.calibrated : undefined;
    const { rule, confidenceMetric } = createRule(
      settings,
      info.k,
      info.params.matchCutoff,
      calibrated?.threshold,
    );
    const groups = buildGroups(taxonomy, settings.fromRank, settings.toRank);
    if (settings.compareOnly) {
      context.warn(
        'With --compare-only no read is classified. Export the match lists (--format matches) to see the matching groups.',
      );
    } else if (index.calibrated && !calibrated && settings.rule === 'default') {
      context.warn(
        'The classifier’s calibration does not cover these options, so reads are classified by the match cut-off.',
      );
    }
    const amplicons = info.reference.kind === 'marker-genes';
    const kmerDensities = calibrated ? undefined : getKmerDensities(stored, index, settings, context);
    const sketches = kmerDensities && readSketches(stored.directory);
    const engine = await openEngine(
      index,
      { taxonomy, groups, rule, calibration: calibrated?.model, amplicons, kmerDensities },
      context,
    );
    const speciesReference = kmerDensities && createSpeciesReference(info.k, engine, sketches);
    const matchCutoff = settings.matchCutoff ?? info.params.matchCutoff;
    return {
      confidenceMetric,
      concurrentSampleCount: engine.concurrentSampleCount,
      isSharded: engine.passCount > 1,
      analyzeProbe: engine.analyzeProbe,
      async classify(run) {
        const evidence = new EvidenceBuilder(taxonomy, info.k, confidenceMetric.threshold);
        const species =
          speciesReference &&
          run.deferred &&
          run.acceptEvidence &&
          new SpeciesCollector(speciesReference, run.temporaryDirectory);
        const observedKmers = await classifyBatches(
          engine,
          run,
          getMaxBatchRecords(groups, rule),
          // Verdicts replace the test for low breadth, which is all that needs the calls.
          (calls) => species ?? evidence.add(calls),
          species,
        );
        if (species) run.acceptEvidence!(species.finish(matchCutoff && matchCutoff / 100));
        const cometa = evidence.finish(index.summary, observedKmers, !amplicons);
        const warning = formatLowBreadthWarning(taxonomy, cometa);
        if (warning) run.warn(warning);
        return { cometa };
      },
      close: engine.close,
    };
  },
} satisfies Method;
