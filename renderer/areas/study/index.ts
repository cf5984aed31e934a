import { FileText, LayoutGrid } from '@lucide/vue';
import type { Area } from '../../area.ts';

export default {
  screens: [
    {
      path: '/study',
      title: 'Study',
      icon: LayoutGrid,
      group: 'explore',
      order: 50,
      component: () => import('./StudyScreen.vue'),
    },
    {
      path: '/report',
      title: 'Report',
      icon: FileText,
      group: 'explore',
      order: 60,
      component: () => import('./ReportScreen.vue'),
    },
  ],
  panels: [
    { location: 'samples', title: 'Metadata', order: 20, component: () => import('./MetadataPanel.vue') },
    { location: 'taxon', title: 'Reads', order: 20, component: () => import('./ReadsPanel.vue') },
    {
      location: 'results-import',
      title: 'Import reports',
      order: 20,
      component: () => import('./ImportButton.vue'),
    },
  ],
} satisfies Area;
