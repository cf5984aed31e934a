import { ChartColumnStacked } from '@lucide/vue';
import { VARIANT_RANK } from '../../../worker/contract/data/variants.ts';
import { useRunStore } from '../../stores/run.ts';
import type { Area } from '../../area.ts';

const isVariant = ({ taxon }: { taxon: number }) => useRunStore().taxonomy?.ranks[taxon] === VARIANT_RANK;

export default {
  screens: [
    {
      path: '/results',
      title: 'Results',
      icon: ChartColumnStacked,
      group: 'classify',
      order: 40,
      component: () => import('./ResultsScreen.vue'),
    },
  ],
  panels: [
    {
      location: 'results',
      title: 'Composition',
      order: 1,
      component: () => import('./CompositionPanel.vue'),
    },
    { location: 'results', title: 'Taxa', order: 2, component: () => import('./TaxaPanel.vue') },
    { location: 'results', title: 'Read statistics', order: 3, component: () => import('./ReadsPanel.vue') },
    { location: 'results', title: 'Read QC', order: 4, component: () => import('./ReadQcPanel.vue') },
    { location: 'results', title: 'Run details', order: 99, component: () => import('./DetailsPanel.vue') },
    {
      location: 'taxon',
      title: 'Variant',
      order: 0,
      isVisible: isVariant,
      component: () => import('./VariantPanel.vue'),
    },
    {
      location: 'taxon',
      title: 'By sample',
      order: 1,
      isVisible: (props) => !isVariant(props),
      component: () => import('./TaxonSamples.vue'),
    },
  ],
} satisfies Area;
