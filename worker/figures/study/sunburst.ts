import type { SunburstSeriesOption } from 'echarts';
import { formatCount, formatPercent, divideOrZero } from '../../contract/common/format.ts';
import type { TaxonCounts } from '../../contract/data/result.ts';
import { getChildren, formatLineage, ROOT, type Taxonomy } from '../../contract/data/taxonomy.ts';
import { formatTooltip, type Cell, type Figure, type Plot } from '../common/figure.ts';
import { getContrastingTextColour } from '../common/palette.ts';
import type { TaxonColourScale } from '../common/taxon-colours.ts';
import type { Theme } from '../common/theme.ts';
import { getLineHeight, measureWidth } from '../layout/text.ts';

const SCREEN_RADII = { inner: 22, outer: 190 };
const MAX_PAGE_RADIUS = 330;
/** On a page, a ring is at least thick enough for a number of three digits. */
const MIN_RING_THICKNESS = 28;
const PAGE_HOLE_FRACTION = 0.15;
const MARGIN = 5;
const LABEL_STYLE = { fontSize: 10 };
const LABEL_PADDING = 8;
/** A thinner slice would be invisible and could not be hovered. */
const MIN_FRACTION = 0.002;
/** On screen, a label is truncated if at least this many characters remain. */
const MIN_TRUNCATED_LENGTH = 7;

type Slice = NonNullable<SunburstSeriesOption['data']>[number] & { taxon: number };

export interface SunburstData {
  /** Which sample or samples. */
  subject: string;
  taxonomy: Taxonomy;
  counts: TaxonCounts;
  /** The outermost ring. */
  rank: string;
}

/** Each slice's datum carries its `taxon`, which is the root for unclassified reads. */
export function createSunburstFigure(
  { subject, taxonomy, counts, rank }: SunburstData,
  colours: TaxonColourScale,
  theme: Theme,
): Figure {
  const { clade, unclassified } = counts;
  const reads = clade[ROOT] + unclassified;
  const getVisibleChildren = (taxon: number) =>
    taxonomy.ranks[taxon] === rank
      ? []
      : getChildren(taxonomy, taxon)
          .filter((child) => clade[child] > 0 && clade[child] >= MIN_FRACTION * reads)
          .sort((a, b) => clade[b] - clade[a]);
  const countRingsBelow = (taxon: number): number =>
    Math.max(0, ...getVisibleChildren(taxon).map((child) => 1 + countRingsBelow(child)));
  const ringCount = Math.max(1, countRingsBelow(ROOT));
  const rareReadCount = clade[ROOT] - getVisibleChildren(ROOT).reduce((sum, taxon) => sum + clade[taxon], 0);
  const wedges = [
    { name: 'Rarer taxa', count: rareReadCount, colour: theme.other },
    { name: 'Unclassified', count: unclassified, colour: theme.unclassified },
  ].filter(({ count }) => count > 0);

  /** With `isPage`, a name that does not fit its slice is replaced by a number, which the key explains. */
  function createPlot(radii: typeof SCREEN_RADII, isPage: boolean): Plot {
    const thickness = (radii.outer - radii.inner) / ringCount;
    const key: string[] = [];
    let hasUnlabelledSlices = false;

    function createLabel(ring: number, name: string, value: number) {
      const middleRadius = radii.inner + (ring - 0.5) * thickness;
      const getArcLength = (radius: number) => 2 * Math.PI * radius * divideOrZero(value, reads);
      // A label is straight, so the ring's curve limits it as well as the slice's ends.
      const tangentialWidth = Math.min(
        getArcLength(middleRadius) - LABEL_PADDING,
        1.75 * Math.sqrt(middleRadius * thickness),
      );
      const radialWidth = thickness - LABEL_PADDING;
      const fitText = (text: string) => {
        const width = measureWidth([text], LABEL_STYLE);
        if (width <= tangentialWidth) return { rotate: 'tangential', width: tangentialWidth } as const;
        const fitsRadially =
          width <= radialWidth && getArcLength(middleRadius - width / 2) >= getLineHeight(LABEL_STYLE);
        return fitsRadially ? ({ rotate: 'radial', width: radialWidth } as const) : undefined;
      };
      const whole = fitText(name);
      if (whole) return { rotate: whole.rotate };
      if (!isPage) {
        const truncated = fitText(name.slice(0, MIN_TRUNCATED_LENGTH));
        return truncated ? { ...truncated, overflow: 'truncate' as const, ellipsis: '…' } : { show: false };
      }
      const number = String(key.length + 1);
      const numbered = fitText(number);
      hasUnlabelledSlices ||= !numbered;
      if (!numbered) return { show: false };
      key.push(`${number}  ${name}`);
      return { rotate: numbered.rotate, formatter: number };
    }

    const createSlice = (
      taxon: number,
      ring: number,
      name: string,
      value: number,
      colour: string,
    ): Slice => ({
      taxon,
      name,
      value,
      itemStyle: { color: colour },
      label: { ...createLabel(ring, name, value), color: getContrastingTextColour(colour) },
    });

    const createBranch = (taxon: number): Slice => ({
      ...createSlice(
        taxon,
        taxonomy.depths[taxon],
        taxonomy.names[taxon],
        clade[taxon],
        colours(formatLineage(taxonomy, taxon)),
      ),
      children: getVisibleChildren(taxon).map(createBranch),
    });

    /** A slice that spans every ring, so that its area is proportional to `value`. */
    function createWedge(name: string, value: number, colour: string, ring = 1): Slice {
      const itemStyle = { color: colour, borderColor: colour };
      if (ring === ringCount) return { ...createSlice(ROOT, ring, name, value, colour), itemStyle };
      const children = [createWedge(name, value, colour, ring + 1)];
      return { taxon: ROOT, name, value, itemStyle, label: { show: false }, children };
    }

    const data = [
      ...getVisibleChildren(ROOT).map(createBranch),
      ...wedges.map(({ name, count, colour }) => createWedge(name, count, colour)),
    ];
    return {
      height: 2 * (radii.outer + MARGIN),
      minWidth: 2 * ((ringCount * MIN_RING_THICKNESS) / (1 - PAGE_HOLE_FRACTION) + MARGIN),
      key: hasUnlabelledSlices ? [...key, 'Thinner slices: see the table'] : key,
      option: {
        tooltip: {
          formatter(points) {
            const { taxon, name, value } = [points].flat()[0].data as Slice;
            return formatTooltip(
              taxon ? `${name} (${taxonomy.ranks[taxon]})` : String(name),
              ['Reads', formatCount(Number(value))],
              ['Fraction of all reads', formatPercent(divideOrZero(Number(value), reads))],
            );
          },
        },
        series: {
          type: 'sunburst',
          center: ['50%', radii.outer + MARGIN],
          radius: [radii.inner, radii.outer],
          sort: () => 0,
          nodeClick: false,
          emphasis: { focus: 'ancestor' },
          blur: { itemStyle: { opacity: 0.35 }, label: { opacity: 0.35 } },
          itemStyle: { borderColor: theme.surface, borderWidth: 1 },
          label: LABEL_STYLE,
          data,
        },
      },
    };
  }

  const createRow = (name: string, level: string, count: number) => [
    name,
    level,
    count,
    +divideOrZero(count, reads).toFixed(6),
  ];
  const createRowsBelow = (parent: number): Cell[][] =>
    getVisibleChildren(parent).flatMap((taxon) => [
      createRow(formatLineage(taxonomy, taxon), taxonomy.ranks[taxon], clade[taxon]),
      ...createRowsBelow(taxon),
    ]);
  return {
    title: `Lineages in ${subject}`,
    caption: `Rings run outwards to ${rank}. A gap is reads classified no deeper, or taxa under ${formatPercent(MIN_FRACTION)}.`,
    ...createPlot(SCREEN_RADII, false),
    fitToScreen: (width) =>
      createPlot({ ...SCREEN_RADII, outer: Math.min(SCREEN_RADII.outer, width / 2 - MARGIN) }, false),
    fitToPage(width) {
      const outer = Math.min(
        Math.max(MAX_PAGE_RADIUS, ringCount * 1.2 * MIN_RING_THICKNESS),
        width / 2 - MARGIN,
      );
      return [createPlot({ inner: PAGE_HOLE_FRACTION * outer, outer }, true)];
    },
    table: [
      ['Lineage', 'Rank', 'Reads', 'Fraction of all reads'],
      ...createRowsBelow(ROOT),
      ...wedges.map(({ name, count }) => createRow(name, '', count)),
    ],
  };
}
