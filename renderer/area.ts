import type { Component } from 'vue';
import type { ClassifierInfo } from '../worker/contract/jobs/build.ts';
import type { Taxonomy } from '../worker/contract/data/taxonomy.ts';

type ComponentLoader = () => Promise<{ default: Component }>;

export interface Screen {
  /** Such as `/validate`. It may end in optional parameters: `/validate/:id?`. They arrive as props. */
  path: string;
  title: string;
  icon: Component;
  /** The sidebar section. A screen in `help` also opens without a project. */
  group: 'classify' | 'explore' | 'methods' | 'jobs' | 'help';
  order: number;
  component: ComponentLoader;
}

/** The slots to which an area can add a panel, and the props that a panel receives in each. */
export interface PanelProps {
  /** A tab on a classifier's page. */
  classifier: { directory: string; info: ClassifierInfo; taxonomy: Taxonomy };
  /** A tab in the drawer of a taxon chosen in Results. `useRunStore` has the run, the sample and the threshold. */
  taxon: { taxon: number; lineage: string };
  /** A tab in Results. */
  results: object;
  /** A button in the header of Results. */
  'results-action': object;
  /** An entry beside the buttons that import results. */
  'results-import': object;
  /** A tab in Samples. */
  samples: object;
}

export type PanelSlot = keyof PanelProps;

export interface Panel<Slot extends PanelSlot = PanelSlot> {
  location: Slot;
  title: string;
  /** Ascending sort key. Built-in tabs come first. */
  order: number;
  isVisible?(props: PanelProps[Slot]): boolean;
  component: ComponentLoader;
}

/**
 * The default export of areas/<name>/index.ts. It loads at start-up, so everything except icons must be
 * imported lazily.
 */
export interface Area {
  screens?: Screen[];
  panels?: { [Slot in PanelSlot]: Panel<Slot> }[PanelSlot][];
}
