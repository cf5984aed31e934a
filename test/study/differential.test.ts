import { expect, test } from 'vitest';
import { simulateCommunities, toFeatureTable } from '../../bench/generated/communities.ts';
import { sum } from '../../worker/contract/common/numbers.ts';
import { Random } from '../../worker/runtime/random.ts';
import { computeDifferentialAbundance } from '../../worker/study/differential.ts';

test.each([
  ['a confounder', {}],
  ['a bloom of the dominant taxa', { bloomCount: 5, unevenness: 2.5, depth: 5000, log2FoldChange: 3 }],
  ['a tenfold difference in depth', { depth: 3000, depthRatio: 10 }],
])('with %s, true changes are found at their size, and few false ones', (_, scenario) => {
  const random = new Random(3);
  const discoveries = [];
  let changedCount = 0;
  for (let replicate = 0; replicate < 8; replicate++) {
    const communities = simulateCommunities(random, scenario);
    const [{ name, effects }] = computeDifferentialAbundance(
      toFeatureTable(communities, { covariates: ['age'] }).table,
    ).contrasts;
    expect(name).toBe('treated vs control');
    const rows = effects.map((effect) => ({ ...effect, truth: communities.effects[effect.label.slice(1)] }));
    changedCount += rows.filter(({ truth }) => truth).length;
    discoveries.push(...rows.filter(({ q }) => q <= 0.05));
  }
  const correct = discoveries.filter(({ truth }) => truth);
  expect(correct.length / discoveries.length).toBeGreaterThan(0.9);
  expect(correct.length / changedCount).toBeGreaterThan(0.5);
  const ratios = correct
    .filter(({ prevalence }) => prevalence === 1)
    .map(({ log2FoldChange, truth }) => log2FoldChange / truth);
  expect(Math.abs(sum(ratios) / ratios.length - 1)).toBeLessThan(0.15);
});

test('a small study with no difference rarely has a discovery', () => {
  const random = new Random(5);
  const discoveryCounts = Array.from({ length: 200 }, () => {
    const communities = simulateCommunities(random, {
      sampleCount: 12,
      taxonCount: 15,
      changedFraction: 0,
      confounding: 0,
    });
    const [{ effects }] = computeDifferentialAbundance(toFeatureTable(communities).table).contrasts;
    return effects.filter(({ q }) => q <= 0.05).length;
  });
  expect(discoveryCounts.filter(Boolean).length).toBeLessThanOrEqual(10);
});

test('between two habitats, each taxon that only one of them has is a discovery', () => {
  const random = new Random(2);
  const communities = simulateCommunities(random, {
    sampleCount: 6,
    taxonCount: 21,
    changedFraction: 0,
    confounding: 0,
  });
  // Taxa 0 to 5 live only in the control habitat, 6 to 11 only in the treated one, and the rest in both.
  const counts = communities.counts.map((row, taxon) =>
    row.map((_, sample) =>
      taxon < 12 && taxon < 6 === Boolean(communities.treated[sample]) ? 0 : 100 + random.nextInt(100),
    ),
  );
  const [{ effects }] = computeDifferentialAbundance(
    toFeatureTable({ ...communities, counts }).table,
  ).contrasts;
  const discoveries = effects.filter(({ q }) => q <= 0.05).map(({ label }) => Number(label.slice(1)));
  expect(discoveries.sort((a, b) => a - b)).toEqual([...Array(12).keys()]);
});
