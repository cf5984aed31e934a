/** Divides the reads among the detected organisms, and decides where the reads of each class stop. */
import { CandidateKind, CHANCE_BIN, ClassField, MatchField } from '../classifier/read-classes.ts';
import { sum } from '../contract/common/numbers.ts';
import { Reason } from '../contract/data/reason.ts';
import { findLowestCommonAncestor, isInClade, ROOT } from '../contract/data/taxonomy.ts';
import type { Assessment, SampleContext } from './verdict.ts';

export interface Organism extends Assessment {
  supportedTaxon: number;
  /** The reads and bases that it gets. */
  assignedReads: number;
  assignedBases: number;
}

/** By class: the taxon that its reads go to if `isAssigned`, and otherwise the deepest one that they may keep. */
export interface ClassOutcomes {
  taxa: Int32Array;
  reasons: Uint8Array;
  /** 1 where the reads go to a species that is present. */
  isAssigned: Uint8Array;
}

/** A read that ties goes to one species only if that has at least this posterior probability. */
const MIN_TIE_POSTERIOR = 0.95;
const MAX_ITERATIONS = 100;
/** Iteration stops when no organism's bases change by more than this fraction. */
const TOLERANCE = 1e-4;

/** The organisms that the reads of one class may come from. */
interface Sources {
  index: number;
  organisms: Organism[];
  /** 1 for the best match. */
  likelihoods: number[];
}

/** A strain matches a relative better than its own species only where it differs from its reference genomes. */
function getMismatchLikelihood({ identity }: Organism): number {
  return Math.min(0.3, Math.max(0.005, (1 - identity.kmerMatchRate) / 2));
}

function findSources(
  { taxonomy, candidates }: SampleContext,
  detected: Map<number, Organism>,
  index: number,
  usesCutoff: boolean,
): Sources {
  const bin = candidates.getBin(index);
  const passesCutoff = ({ reads }: Organism) => !usesCutoff || bin <= reads.cutoffBin;
  const allMatches = candidates.listMatches(index);
  if (candidates.getKind(allMatches[0]) === CandidateKind.clade) {
    const clade = candidates.getTaxon(allMatches[0]);
    const organisms = [...detected.values()].filter(
      (organism) => isInClade(taxonomy, organism.species, clade) && passesCutoff(organism),
    );
    return { index, organisms, likelihoods: organisms.map(() => 1) };
  }
  const matches = allMatches.filter((match) => {
    const organism = detected.get(candidates.getTaxon(match));
    return organism && passesCutoff(organism);
  });
  const organisms = matches.map((match) => detected.get(candidates.getTaxon(match))!);
  const scores = matches.map((match) => candidates.getMatchSum(match, MatchField.score));
  const bestScore = Math.max(...scores);
  // Far below the best score, a species is an unlikely source even if it has diverged.
  const likelihoods = scores.map((score, i) =>
    score === bestScore ? 1 : getMismatchLikelihood(organisms[i]) * (score / bestScore) ** 4,
  );
  return { index, organisms, likelihoods };
}

function computePosteriors({ organisms, likelihoods }: Sources): number[] {
  const weights = organisms.map(
    ({ assignedBases, genomeLength }, i) => (likelihoods[i] * assignedBases) / genomeLength,
  );
  const total = sum(weights);
  return weights.map((weight) => weight / total);
}

/** Expectation-maximization: a read's prior for an organism is that organism's depth. */
function estimateAssignedReads(
  { candidates }: SampleContext,
  organisms: Organism[],
  sourcesByClass: Sources[],
): void {
  const getWeights = ({ index }: Sources) => {
    const reads = candidates.getClassSum(index, ClassField.weight);
    return {
      reads,
      bases:
        (reads * candidates.getClassSum(index, ClassField.bases)) /
        candidates.getClassSum(index, ClassField.records),
    };
  };
  // Classes that differ only in undetected species are merged, which leaves few.
  const groups = Array.from(
    Map.groupBy(sourcesByClass, (sources) =>
      sources.organisms
        .map(({ species }, i) => `${species}:${Math.round(Math.log2(sources.likelihoods[i]))}`)
        .join(),
    ).values(),
    (members) => {
      const weights = members.map(getWeights);
      return {
        sources: members[0],
        reads: sum(weights.map(({ reads }) => reads)),
        bases: sum(weights.map(({ bases }) => bases)),
      };
    },
  );
  for (const organism of organisms) organism.assignedBases = organism.reads.bases;
  for (let iteration = 0, hasConverged = false; iteration < MAX_ITERATIONS && !hasConverged; iteration++) {
    const totals = new Map(organisms.map((organism) => [organism, { reads: 0, bases: 1e-9 }]));
    for (const { sources, reads, bases } of groups) {
      computePosteriors(sources).forEach((posterior, i) => {
        const total = totals.get(sources.organisms[i])!;
        total.reads += posterior * reads;
        total.bases += posterior * bases;
      });
    }
    hasConverged = true;
    for (const [organism, { reads, bases }] of totals) {
      hasConverged &&= Math.abs(bases - organism.assignedBases) <= TOLERANCE * bases;
      organism.assignedReads = reads;
      organism.assignedBases = bases;
    }
  }
}

/** Sets each detected organism's assigned reads. Without `usesCutoff`, the result's threshold is the only cut-off. */
export function assignReads(
  context: SampleContext,
  organisms: Organism[],
  usesCutoff: boolean,
): ClassOutcomes {
  const { taxonomy, candidates } = context;
  const { count } = candidates.classes;
  const bySpecies = new Map(organisms.map((organism) => [organism.species, organism]));
  const detected = new Map([...bySpecies].filter(([, { status }]) => status !== 'unsupported'));
  const sourcesByClass = Array.from({ length: count }, (_, index) =>
    findSources(context, detected, index, usesCutoff),
  );
  estimateAssignedReads(context, [...detected.values()], sourcesByClass);

  const findCommonAncestor = (taxa: number[]) =>
    taxa.reduce((a, b) => findLowestCommonAncestor(taxonomy, a, b));
  const outcomes = {
    taxa: new Int32Array(count),
    reasons: new Uint8Array(count),
    isAssigned: new Uint8Array(count),
  };
  const setOutcome = (index: number, taxon: number, reason: number) => {
    outcomes.taxa[index] = taxon;
    outcomes.reasons[index] = reason;
    outcomes.isAssigned[index] = Number(reason === Reason.none && taxon !== ROOT);
  };
  for (const sources of sourcesByClass) {
    const { index, likelihoods } = sources;
    const bin = candidates.getBin(index);
    const bestMatches = candidates
      .listMatches(index)
      .filter((match) => candidates.getKind(match) !== CandidateKind.other);
    const bestTaxa = bestMatches.map((match) => candidates.getTaxon(match));
    const isClade = candidates.getKind(bestMatches[0]) === CandidateKind.clade;
    if (sources.organisms.length === 0) {
      // No detected organism explains these reads, so only a match that reaches the fixed cut-off counts.
      const supportedTaxa = isClade
        ? bestTaxa
        : bestTaxa.map((taxon) => bySpecies.get(taxon)?.supportedTaxon ?? ROOT);
      if ((usesCutoff && bin > 0) || bin === CHANCE_BIN) setOutcome(index, ROOT, Reason.none);
      else setOutcome(index, findCommonAncestor(supportedTaxa), isClade ? Reason.tie : Reason.unsupported);
      continue;
    }
    const posteriors = computePosteriors(sources);
    const top = posteriors.indexOf(Math.max(...posteriors));
    const organism = sources.organisms[top];
    const isSoleBest =
      likelihoods[top] === 1 && likelihoods.filter((likelihood) => likelihood === 1).length === 1;
    // A tied species that was not detected could still have a read or two, which matters in a tiny sample.
    const hasUndetectedTie =
      (isClade || bestTaxa.length > 1) && bestTaxa.some((taxon) => !detected.has(taxon));
    const posterior =
      posteriors[top] * (hasUndetectedTie ? organism.assignedReads / (organism.assignedReads + 1) : 1);
    if (
      !isClade &&
      (posterior >= MIN_TIE_POSTERIOR || (isSoleBest && !hasUndetectedTie && posterior >= 0.5))
    ) {
      setOutcome(
        index,
        organism.supportedTaxon,
        organism.status === 'present' ? Reason.none : Reason.related,
      );
    } else {
      const plausible = sources.organisms.filter(
        (_, i) => likelihoods[i] === 1 || posteriors[i] > 1 - MIN_TIE_POSTERIOR,
      );
      setOutcome(
        index,
        findCommonAncestor([...plausible.map(({ supportedTaxon }) => supportedTaxon), ...bestTaxa]),
        Reason.tie,
      );
    }
  }
  return outcomes;
}
