import { describe, expect, test } from 'vitest';
import { findResults } from '../../worker/classifier/stored-result.ts';
import { studySettings } from '../../worker/contract/data/study.ts';
import { computeStudyDiversity } from '../../worker/study/diversity.ts';
import { buildFeatureTable } from '../../worker/study/feature-table.ts';
import { computeOrdination } from '../../worker/study/ordination.ts';
import { computeSampleDistances } from '../../worker/study/sample-distances.ts';
import { openStudy } from '../../worker/study/study.ts';
import { createRun, exportToString, parseTsvRows } from '../support/results.ts';

const COUNTS = [
  [500, 30, 0, 2, 1],
  [300, 90, 10, 0, 0],
  [141, 20, 5, 1, 1],
  [210, 75, 30, 0, 9],
  [100, 200, 40, 0, 3],
  [900, 2000, 1500, 70, 0],
  [50, 30, 90, 40, 0],
  [20, 135, 10, 0, 0],
];
const COLUMNS = {
  site: [...'aaaabbbb'],
  age: '3 8 5 12 4 9 15 6'.split(' '),
  mouse: 'm1 m2 m3 m4 m1 m2 m3 m4'.split(' '),
  cage: 'c1 c1 c2 c2 c3 c3 c4 c4'.split(' '),
  day: '1 2 3 4 141 142 143 144'.split(' '),
  unique: [...'stuvwxyz'],
  partial: [...'aaabbbc', ''],
};
const sampleData = {
  columns: Object.keys(COLUMNS),
  rows: COUNTS.map((_, index) => ({
    sample: `s${index}`,
    values: Object.values(COLUMNS).map((values) => values[index]),
  })),
};

/** The reads of the second taxon stop at its phylum. */
const createCountRun = (counts: number[][]) =>
  createRun(
    Object.fromEntries(
      counts.map((row, index) => [
        `s${index}`,
        [['', 7], ...row.map((reads, taxon) => [taxon === 1 ? 'B;Q' : `B;P;G${taxon}`, reads])],
      ]),
    ),
    { notes: ['Skipped /home/me/My study/a.fq, and/or its mate.'] },
  );
const run = createCountRun(COUNTS);
const study = openStudy(findResults(run));

function analyse(compute, options = {}, source = study, metadata = sampleData) {
  const settings = studySettings.parse({ groupBy: 'site', ...options });
  return compute(buildFeatureTable(source, settings, metadata), settings);
}
const toCloseMatchers = (values: number[]) => values.map((value) => expect.closeTo(value, 8));
const toNumbers = ({ statistic, effectSize }) => [statistic.value, effectSize.value];
const findShannonTest = (options) =>
  analyse(computeStudyDiversity, { depth: 0, ...options }).tests.find(({ measure }) => measure === 'Shannon');

describe('vegan 2.6 and R 4.2 give the same', () => {
  test('alpha diversity, counting the reads that stop above the rank', () => {
    const [first, second] = analyse(computeStudyDiversity, { depth: 0, denominator: 'rank' }).samples;
    expect([first.richness, first.shannon, first.simpson, second.shannon]).toEqual(
      toCloseMatchers([4, 0.25464475433, 0.11680846495, 0.64360588797]),
    );
    expect([first.curve[0], first.curve.at(-1)]).toEqual([
      [0, 0],
      [533, 4],
    ]);
  });

  test('richness at the lowest depth', () => {
    const { depth, samples } = analyse(computeStudyDiversity);
    expect([depth, ...samples.slice(0, 3).map(({ richness }) => richness)]).toEqual(
      toCloseMatchers([165, 2.8332643905, 2.9954812145, 4.9642857143]),
    );
  });

  test('tests of alpha diversity', () => {
    expect(findShannonTest({})).toMatchObject({
      method: 'Wilcoxon rank-sum test',
      term: 'site (b vs a)',
      statistic: { value: 14 },
      effectSize: { value: 0.75 },
      p: expect.closeTo(0.11428571429, 8),
    });
    const [adjusted, paired] = [{}, { subject: 'mouse' }].map((options) =>
      findShannonTest({ covariates: ['age'], ...options }),
    );
    expect([adjusted.effectSize.value, adjusted.p, paired.effectSize.value, paired.p]).toEqual(
      toCloseMatchers([0.308083455344, 0.060343211049, 0.29510085464, 0.24490049239]),
    );
    expect(findShannonTest({ subject: 'mouse' }).method).toBe('Wilcoxon signed-rank test');
  });

  test.each([
    ['bray-curtis', [0.193714821764, 0.098800589654]],
    ['jaccard', [0.6, 0.2]],
    ['aitchison', [3.787147714077, 2.78466932611]],
  ])('%s distances', (distance, expected) => {
    const { matrix } = analyse(computeSampleDistances, { distance, depth: 0 });
    expect([...matrix.values.subarray(1, 3)]).toEqual(toCloseMatchers(expected));
  });

  // The expected p values are over all permutations.
  test('PCoA, PERMANOVA and dispersion', () => {
    const { explained, tests } = analyse(computeOrdination, { permutations: 9999 });
    expect(explained).toEqual(toCloseMatchers([0.72235457841, 0.26751638143]));
    expect([...toNumbers(tests[0]), tests[1].statistic.value]).toEqual(
      toCloseMatchers([11.498790388, 0.65711915698, 3.1441253447]),
    );
    expect(tests.map(({ p }) => p)).toEqual([expect.closeTo(0.0286, 2), expect.closeTo(0.1456, 1.5)]);
  });

  test('PERMANOVA with a covariate, a numeric term and strata', () => {
    const [site, , age] = analyse(computeOrdination, { covariates: ['age'], permutations: 9999 }).tests;
    expect([site, age].flatMap(toNumbers)).toEqual(
      toCloseMatchers([13.937420665, 0.60740934425, 2.867634228, 0.12497490517]),
    );
    expect([site.p, age.p]).toEqual([expect.closeTo(0.0038, 2.3), expect.closeTo(0.1105, 1.7)]);
    expect(analyse(computeOrdination, { groupBy: 'age' }).tests.map(toNumbers)).toEqual([
      toCloseMatchers([1.2699489881, 0.1746847179]),
    ]);
    expect(analyse(computeOrdination, { subject: 'mouse', permutations: 9999 }).tests[0].p).toBeCloseTo(
      0.125,
      1.7,
    );
  });
});

test.each([
  [{ groupBy: undefined }, /group the samples/],
  [{ groupBy: 'unique' }, /too few samples/],
  [{ covariates: ['cage'] }, /site is confounded with cage/],
  [{ covariates: ['age', 'day'] }, /site is confounded with day \(100.0%/],
  [{ subject: 'cage' }, /fewer than 3 values of cage are not tested: a \(2\), b \(2\)/],
])('%j gets an explanation and no p value', async (options, explanation) => {
  for (const compute of [computeStudyDiversity, computeOrdination]) {
    const { tests, notes } = analyse(compute, options);
    expect(tests).toEqual([]);
    expect(notes.join(' ')).toMatch(explanation);
  }
  await expect(
    exportToString(run, 'differential', { sampleData, groupBy: 'site', ...options }),
  ).rejects.toThrow(explanation);
});

test('controls, ungrouped samples and small groups are omitted and listed', () => {
  const { points, tests, notes } = analyse(computeOrdination, { groupBy: 'partial' });
  expect([points.length, tests[0].n]).toEqual([7, 6]);
  expect(notes.join(' ')).toMatch(/not tested: c \(1\).*only 20 ways.*Not compared.*: s7/);
  expect(analyse(computeOrdination, { controls: ['s0'] }).tests[0].n).toBe(7);
});

test('a failed sample gets no diversity and does not set the depth', () => {
  const source = openStudy(findResults(createCountRun(COUNTS.with(0, [3, 1]).with(1, [0]))));
  const { depth, samples, notes } = analyse(computeStudyDiversity, {}, source);
  expect([depth, samples[0].shannon, samples[1].shannon]).toEqual([165, undefined, undefined]);
  expect(notes.join(' ')).toContain('fewer than 165 reads: s0, s1');
});

test('identical samples give p = 1 in every test', async () => {
  const identical = createCountRun(COUNTS.map(() => COUNTS[2]));
  for (const format of ['group-tests', 'differential']) {
    const [header, ...rows] = parseTsvRows(
      await exportToString(identical, format, { sampleData, groupBy: 'site' }),
    );
    expect(new Set(rows.map((row) => row[header.indexOf('p')]))).toEqual(new Set(['1']));
  }
});

describe('with each sample measured three times', () => {
  const counts = [0, 1, 2].flatMap(() => COUNTS);
  const source = openStudy(findResults(createCountRun(counts)));
  const metadata = {
    columns: ['site', 'animal', 'visit'],
    rows: counts.map((_, index) => ({
      sample: `s${index}`,
      values: [COLUMNS.site[index % 8], `a${index % 8}`, ['x', 'y', 'z'][index >> 3]],
    })),
  };

  test('repeated samples of a subject are not replicates', () => {
    for (const compute of [computeStudyDiversity, computeOrdination]) {
      const [repeated, single] = [
        analyse(compute, { subject: 'animal' }, source, metadata),
        analyse(compute),
      ];
      expect(repeated.tests.map(({ n }) => n)).toEqual(single.tests.map(() => 8));
      expect(repeated.tests.flatMap(toNumbers)).toEqual(toCloseMatchers(single.tests.flatMap(toNumbers)));
    }
  });

  test('three groups get pairwise tests with q values', () => {
    const { tests } = analyse(computeOrdination, { groupBy: 'visit', referenceGroup: 'Z' }, source, metadata);
    expect(tests.slice(2).map(({ term, n, q }) => [term, n, q])).toEqual([
      ['x vs z', 16, 1],
      ['y vs z', 16, 1],
      ['y vs x', 16, 1],
    ]);
  });
});

test('the report says what was done, and holds no local path by default', async () => {
  const options = {
    sampleData,
    groupBy: 'site',
    covariates: ['age'],
  };
  // The test classifier's id is the run directory.
  const report = (await exportToString(run, 'report', options)).replace(`Classifier ${run}`, '');
  expect(report).toMatch(/subsample of 165 reads.*PERMANOVA.*999 permutations, adjusted for age.*LinDA/);
  expect(report).toMatch(/Skipped a\.fq, and\/or its[^]*s0\.fasta[^]*0badcafe/);
  for (const directory of [run, '/reads', '--with /', 'My study'])
    expect(report.includes(directory), directory).toBe(false);
  expect((await exportToString(run, 'report', { ...options, fullPaths: true })).includes('/reads')).toBe(
    true,
  );
});
