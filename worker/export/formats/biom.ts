import { ROOT } from '../../contract/data/taxonomy.ts';
import { VERSION } from '../../package.ts';
import { buildFeatures, createLineageFormatter, type Feature } from '../features.ts';
import type { FileFormat } from '../format.ts';

const FEATURES_PER_CHUNK = 256;

/** Yields the JSON of `features.flatMap(getItems)` in chunks. */
function* formatArray(
  features: Feature[],
  getItems: (feature: Feature, row: number) => unknown[],
): Generator<string> {
  yield '[';
  for (let first = 0, separator = ''; first < features.length; first += FEATURES_PER_CHUNK) {
    const items = features
      .slice(first, first + FEATURES_PER_CHUNK)
      .flatMap((feature, index) => getItems(feature, first + index));
    if (items.length === 0) continue;
    yield separator + JSON.stringify(items).slice(1, -1);
    separator = ',';
  }
  yield ']';
}

export default (function* writeBiom(study, settings) {
  const { samples } = study;
  const { columns, rows } = settings.sampleData;
  const features = buildFeatures(study, settings);
  // phyloseq's parser knows k__ but not d__.
  const formatLineage = createLineageFormatter(study.taxonomy, settings.rank, 'k');
  const unassigned = formatLineage(ROOT).map((prefix, level) => (level ? prefix : `${prefix}Unassigned`));
  const values = new Map(rows.map((row) => [row.sample, row.values]));
  const getSampleMetadata = (sample: string) =>
    columns.length
      ? Object.fromEntries(
          columns.map((name, columnIndex) => [name, values.get(sample)?.[columnIndex] ?? '']),
        )
      : null;
  // The classifier's creation date, not the current date, so that a rerun writes the same bytes.
  const dates = samples.map(({ result: { info } }) => (info.classifier ?? info).created);
  const header = JSON.stringify({
    id: null,
    format: 'Biological Observation Matrix 1.0.0',
    format_url: 'http://biom-format.org',
    type: 'OTU table',
    generated_by: `Metamer ${VERSION}`,
    // The BIOM validator rejects a time zone.
    date: dates.sort().at(-1)!.slice(0, 19),
    comment: 'Each read is counted once. Unclassified reads are included, as Unassigned.',
    matrix_type: 'sparse',
    matrix_element_type: 'int',
    shape: [features.length, samples.length],
  });
  yield `${header.slice(0, -1)},"rows":`;
  yield* formatArray(features, ({ id, taxon }) => [
    { id, metadata: { taxonomy: taxon === ROOT ? unassigned : formatLineage(taxon) } },
  ]);
  const sampleColumns = samples.map(({ name }) => ({ id: name, metadata: getSampleMetadata(name) }));
  yield `,"columns":${JSON.stringify(sampleColumns)},"data":`;
  yield* formatArray(features, ({ counts }, row) => counts.map((cell) => [row, ...cell]));
  yield '}\n';
} satisfies FileFormat);
