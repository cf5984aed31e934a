/**
 * A match score records only whether a group contains a k-mer. The number of its taxa that contain it is more
 * informative for a read that is distant from every reference. Adjacent k-mers are correlated, so only evenly
 * spaced ones are sampled.
 */
import { Cover, COVER_BYTES, covers, coversEnd, leftLength, rightLength, starts } from './covers';

@unmanaged
class Probe {
  /** Address range of the colour's taxa within the current group of the descent. */
  from: usize;
  to: usize;
  /** Reciprocal of the colour's total taxon count. */
  inverseTaxonCount: f32;
}

const PROBE_BYTES: usize = offsetof<Probe>();
/** Maximum per sequence. `Descent` allocates the buffer. */
const MAX_PROBES: i32 = 64;
const PROBE_SPACING: i32 = 8;
/** Sums are in fixed point. */
const FIXED_POINT_BITS: i32 = 16;
const FIXED_POINT_ONE: f32 = 65536;

let probes: usize = 0;
let probesEnd: usize = 0;
/** Number of sampled k-mers, including those without a match. */
let sampledCount: i32 = 0;

/**
 * Samples k-mers from the sequences [first, end) of the current record that have a match. Call before
 * `mergeRecordMates`.
 */
export function sampleProbes(first: i32, end: i32, k: i32, buffer: usize): void {
  probes = probesEnd = buffer;
  sampledCount = 0;
  let address = covers;
  for (let sequence = first; sequence < end; sequence++) {
    const from = load<i32>(starts + 4 * sequence);
    while (address < coversEnd && changetype<Cover>(address).start < from) address += COVER_BYTES;
    if (address == coversEnd || changetype<Cover>(address).start >= load<i32>(starts + 4 * sequence, 4))
      continue;
    const last = (sequence == first ? leftLength : rightLength) - k;
    const half = min(MAX_PROBES / 2, 1 + last / (2 * PROBE_SPACING));
    const steps = 2 * half - 1;
    const step = <f32>last / <f32>steps;
    sampledCount += steps + 1;
    for (let i = 0; i <= steps; i++) {
      // The second half mirrors the first, so that both strands sample the same k-mers.
      const stepIndex: i32 = min(i, steps - i);
      const inset = <i32>(<f32>stepIndex * step);
      const kmer = from + (i < half ? inset : last - inset);
      while (address < coversEnd && changetype<Cover>(address).end < kmer + k) address += COVER_BYTES;
      if (address == coversEnd || changetype<Cover>(address).start > kmer) continue;
      const colour = changetype<Cover>(address).colour;
      const probe = changetype<Probe>(probesEnd);
      probe.from = colour + 4;
      probe.to = probe.from + 4 * load<i32>(colour);
      probe.inverseTaxonCount = 1 / <f32>load<i32>(colour);
      probesEnd += PROBE_BYTES;
    }
  }
}

function gatherTaxa(addresses: v128): v128 {
  let taxa = v128.load32_zero(i32x4.extract_lane(addresses, 0));
  taxa = v128.load32_lane(i32x4.extract_lane(addresses, 1), taxa, 1);
  taxa = v128.load32_lane(i32x4.extract_lane(addresses, 2), taxa, 2);
  return v128.load32_lane(i32x4.extract_lane(addresses, 3), taxa, 3);
}

/**
 * Four parallel binary searches in the taxa at [from, to): the address of the first taxon >= each of
 * `bounds`.
 */
function findLowerBounds(bounds: v128, from: usize, to: usize): v128 {
  let addresses = i32x4.splat(<i32>from);
  for (let remaining = (<i32>(to - from)) >> 2; remaining > 0; remaining >>= 1) {
    const candidates = i32x4.add(addresses, i32x4.splat(4 * ((remaining + 1) >> 1)));
    const below = i32x4.lt_s(gatherTaxa(i32x4.sub(candidates, i32x4.splat(4))), bounds);
    addresses = v128.bitselect(candidates, addresses, below);
  }
  return addresses;
}

/**
 * Compares a group with its runner-up, each a range of taxa, and narrows the probes to the group. Writes f32
 * means over the probes, each for the group and then the runner-up: whether it contains the k-mer; its
 * fraction of the taxa that contain it; and log2 of the fraction of its taxa that contain it. The last value
 * is the fraction of probes with any match.
 */
export function scoreProbes(
  from: i32,
  to: i32,
  runnerUpFrom: i32,
  runnerUpTo: i32,
  taxonCount: f32,
  outputAddress: usize,
): void {
  // Lane 0 is the group and lane 1 the runner-up. Integer sums are independent of order, and so of strand.
  const sizes = f32x4(<f32>(to - from + 1), <f32>(runnerUpTo - runnerUpFrom + 1), 1, 1);
  const bounds = i32x4(from, runnerUpFrom, to, runnerUpTo);
  let containedCounts = i32x4.splat(0);
  let votes = containedCounts;
  let logs = containedCounts;
  for (let address = probes; address < probesEnd; address += PROBE_BYTES) {
    const probe = changetype<Probe>(address);
    const addresses = findLowerBounds(bounds, probe.from, probe.to);
    probe.from = i32x4.extract_lane(addresses, 0);
    probe.to = i32x4.extract_lane(addresses, 2);
    const counts = i32x4.shr_u(i32x4.sub(i32x4.shuffle(addresses, addresses, 2, 3, 2, 3), addresses), 2);
    const memberCounts = f32x4.convert_i32x4_s(counts);
    containedCounts = i32x4.sub(containedCounts, i32x4.gt_s(counts, i32x4.splat(0)));
    votes = i32x4.add(
      votes,
      i32x4.trunc_sat_f32x4_s(
        f32x4.mul(memberCounts, f32x4.splat(probe.inverseTaxonCount * FIXED_POINT_ONE)),
      ),
    );
    // As in the RDP classifier, the whole reference is a pseudocount of one taxon. A float's bit pattern
    // approximates its log2.
    const fraction = f32x4.div(
      f32x4.add(memberCounts, f32x4.splat(1 / (probe.inverseTaxonCount * taxonCount))),
      sizes,
    );
    logs = i32x4.add(logs, i32x4.shr_s(i32x4.sub(fraction, f32x4.splat(1)), 23 - FIXED_POINT_BITS));
  }
  const mean = f32x4.splat(1 / <f32>sampledCount);
  const scaled = f32x4.div(mean, f32x4.splat(FIXED_POINT_ONE));
  v128.store64_lane(outputAddress, f32x4.mul(f32x4.convert_i32x4_s(containedCounts), mean), 0);
  v128.store64_lane(outputAddress + 8, f32x4.mul(f32x4.convert_i32x4_s(votes), scaled), 0);
  v128.store64_lane(outputAddress + 16, f32x4.mul(f32x4.convert_i32x4_s(logs), scaled), 0);
  store<f32>(outputAddress, <f32>((probesEnd - probes) / PROBE_BYTES) / <f32>sampledCount, 24);
}
