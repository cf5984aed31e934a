import { defineAsyncComponent } from 'vue';
import type { Area, Panel, PanelProps, PanelSlot } from './area.ts';

const areas = Object.values(import.meta.glob<Area>('./areas/*/index.ts', { eager: true, import: 'default' }));

const compareByOrder = (a: { order: number }, b: { order: number }) => a.order - b.order;

export const screens = areas.flatMap((area) => area.screens ?? []).sort(compareByOrder);

const panels = areas
  .flatMap((area) => (area.panels ?? []) as Panel[])
  .sort(compareByOrder)
  .map((panel) => ({ ...panel, view: defineAsyncComponent(panel.component) }));

export function getPanels<Slot extends PanelSlot>(location: Slot, props: PanelProps[Slot]) {
  return panels.filter((panel) => panel.location === location && (panel.isVisible?.(props) ?? true));
}
