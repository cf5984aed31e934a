import type { Area } from '../../area.ts';
import { useRunStore } from '../../stores/run.ts';
import { isVerdictOnTaxon } from './verdicts.ts';

const hasCometaResult = () =>
  useRunStore().results.some(({ info }) => info.classifier?.method === 'cometa' && !info.qc?.steps);

export default {
  panels: [
    {
      location: 'classifier',
      title: 'Groups and size',
      order: 25,
      isVisible: ({ info }) => info.method === 'cometa',
      component: () => import('./GroupsPanel.vue'),
    },
    {
      location: 'results',
      title: 'Species',
      order: 0,
      isVisible: () => useRunStore().hasProfiles,
      component: () => import('./SpeciesPanel.vue'),
    },
    {
      location: 'taxon',
      title: 'Verdict',
      order: 0,
      isVisible: ({ taxon }) =>
        useRunStore().results.some(({ profile }) =>
          profile?.species.some((verdict) => isVerdictOnTaxon(verdict, taxon)),
        ),
      component: () => import('./TaxonVerdict.vue'),
    },
    {
      location: 'results',
      title: 'Evidence',
      order: 25,
      isVisible: hasCometaResult,
      component: () => import('./EvidencePanel.vue'),
    },
    {
      location: 'taxon',
      title: 'Evidence',
      order: 25,
      isVisible: hasCometaResult,
      component: () => import('./TaxonEvidence.vue'),
    },
  ],
} satisfies Area;
