import type { Area } from '../../area.ts';
import { useRunStore } from '../../stores/run.ts';

function hasPcmerSpecies(): boolean {
  const { results, taxonomy } = useRunStore();
  return (
    results.some(({ info }) => info.classifier?.method === 'pcmer') &&
    Boolean(taxonomy?.rankOrder.includes('species'))
  );
}

export default {
  panels: [
    {
      location: 'classifier',
      title: 'Report card',
      order: 20,
      component: () => import('./ReportCardPanel.vue'),
    },
    {
      location: 'results',
      title: 'Equally good species',
      order: 26,
      isVisible: hasPcmerSpecies,
      component: () => import('./TiedSpeciesPanel.vue'),
    },
  ],
} satisfies Area;
