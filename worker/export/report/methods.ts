/** Builds the methods paragraph, limited to the steps that this report used, and its references. */
import { basename } from 'node:path';
import { formatCitation, CITATIONS } from '../../contract/common/citations.ts';
import { formatPercent, pluralize } from '../../contract/common/format.ts';
import type { ClassifiedInfo, ConfidenceMetric } from '../../contract/data/result.ts';
import { describePreprocessing, summarizeReadQc } from '../../contract/data/read-qc.ts';
import { STARTER } from '../../contract/data/starter.ts';
import type { Section } from '../../figures/common/section.ts';
import { resolveThreshold, type Study } from '../../study/study.ts';

const METRIC_DESCRIPTIONS: Record<ConfidenceMetric['measure'], string> = {
  probability: 'its estimated probability of being correct',
  'match-rate': 'its match rate (the fraction of its bases covered by k-mers of the taxon)',
  none: '',
};

function describeReference(paths: string[]): string {
  const names = paths.map((path) => basename(path));
  if (names.join() === basename(STARTER.file))
    return 'Metamer’s starter reference, which is based on the “gold” 16S set of the Broad Institute’s Microbiome Utilities';
  return names.length > 3 ? pluralize(names.length, 'file') : names.join(', ');
}

function describeClassification(
  { classifier, settings, confidenceMetric, version, paired, hostClassifier }: ClassifiedInfo,
  threshold: number,
): string {
  const { method, summary, reference, params } = classifier;
  const citation = formatCitation(
    method === 'pcmer' ? 'Akbari Rokn Abadi et al. 2024' : 'Kawulok and Deorowicz 2015',
  );
  const region = params.primers ? `, between the primers ${params.primers.join(' and ')}` : '';
  const hostRemoval = hostClassifier
    ? `Reads that matched the host (${describeReference(hostClassifier.params.reference)}) were removed. `
    : '';
  return (
    `${hostRemoval}${paired ? 'Read pairs' : 'Reads'} were classified in Metamer ${version} with ${summary} ${citation}` +
    `${settings.rule === 'paper' ? ', by the published rule' : ''}, against ` +
    `${pluralize(reference.sequences, 'reference sequence')} (${describeReference(params.reference)})${region}. Each was assigned to the deepest ` +
    `rank at which ${METRIC_DESCRIPTIONS[confidenceMetric.measure]} was at least ${formatPercent(threshold, 0)}.`
  );
}

export function buildMethodsSection(
  { samples }: Study,
  confidence: number | undefined,
  sentences: string[],
): Section {
  const origins = samples.map((sample) => {
    const { info } = sample.result;
    return info.imported
      ? `Counts were imported into Metamer ${info.version} from ${info.imported.program} reports.`
      : describeClassification(info, resolveThreshold(sample, confidence));
  });
  const qc = summarizeReadQc(samples.map(({ result }) => result.info));
  const preprocessing = qc.length ? describePreprocessing(qc) : [];
  const paragraph = [...new Set([...preprocessing, ...origins, ...sentences])].join(' ');
  const citedWorks = Object.entries(CITATIONS).filter(([citationKey]) => paragraph.includes(citationKey));
  const references = [[''], ...citedWorks.map(([, reference]) => [reference])];
  return {
    title: 'Methods',
    blocks: [paragraph, ...(citedWorks.length ? [{ title: 'References', table: references }] : [])],
  };
}
