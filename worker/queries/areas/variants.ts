import { findNearestReferences } from '../../comparison/nearest-references.ts';
import { nearestReferencesQuery, readKindQuery, variantQuery } from '../../contract/queries/variants.ts';
import { surveySample } from '../../denoise/sample-plan.ts';
import { describeVariant, toVariantStudy } from '../../study/variants.ts';
import { defineQueryHandler } from '../handler.ts';
import { readRun } from '../run-cache.ts';

const SURVEYED_SAMPLES = 5;

export default [
  defineQueryHandler(variantQuery, ({ directory, id, confidence }) =>
    describeVariant(toVariantStudy(readRun(directory), confidence), id),
  ),
  defineQueryHandler(nearestReferencesQuery, ({ directory, sequence }) =>
    findNearestReferences(directory, sequence),
  ),
  defineQueryHandler(readKindQuery, async ({ samples }) => {
    const stride = Math.ceil(samples.length / SURVEYED_SAMPLES);
    const kinds = await Array.fromAsync(
      samples.filter((_, index) => index % stride === 0),
      async (sample) => (await surveySample(sample)).kind,
    );
    return [...Map.groupBy(kinds, (kind) => kind).values()].sort((a, b) => b.length - a.length)[0][0];
  }),
];
