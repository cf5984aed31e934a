import { PALETTE } from './palette.ts';

export interface Theme {
  dark: boolean;
  text: string;
  /** Axis labels and other secondary text. */
  muted: string;
  /** Grid lines and borders. */
  line: string;
  /** The background colour. */
  surface: string;
  accent: string;
  /** Unclassified reads. */
  unclassified: string;
  /** Reads classified only above the displayed rank. */
  unresolved: string;
  /** Taxa too rare to be drawn individually. */
  other: string;
  /** Heatmap colours, from low to high. */
  ramp: string[];
}

export const LIGHT: Theme = {
  dark: false,
  text: '#1b2430',
  muted: '#5b6675',
  line: '#e2e6eb',
  surface: '#ffffff',
  accent: '#0b7285',
  unclassified: '#59626e',
  unresolved: '#dde1e6',
  other: '#a9b1bb',
  ramp: ['#f4f9fa', '#a8d8dc', '#41a6b8', '#1f6a9c', '#172b63'],
};

export const DARK: Theme = {
  dark: true,
  text: '#e6eaef',
  muted: '#9aa5b3',
  line: '#2d3540',
  surface: '#1a2029',
  accent: '#4cc3d4',
  unclassified: '#c3cad3',
  unresolved: '#39424e',
  other: '#6d7784',
  ramp: ['#1e2733', '#1f4f7a', '#2b8fa8', '#7fd0c4', '#f1f7c8'],
};

export const FONT_FAMILY = 'Inter Variable';
export const FONT = `'${FONT_FAMILY}', Inter, system-ui, 'Segoe UI', Helvetica, Arial, sans-serif`;

/** The theme to give `echarts.init`. */
export function createChartTheme({ text, muted, line, surface }: Theme): Record<string, unknown> {
  const axis = {
    axisLine: { lineStyle: { color: line } },
    axisTick: { show: false },
    axisLabel: { color: muted },
    splitLine: { lineStyle: { color: line } },
    nameLocation: 'middle',
    nameGap: 28,
    nameTextStyle: { color: muted },
  };
  return {
    color: PALETTE,
    animation: false,
    backgroundColor: surface,
    textStyle: { fontFamily: FONT, color: text },
    categoryAxis: axis,
    valueAxis: axis,
    logAxis: axis,
    legend: {
      icon: 'roundRect',
      itemWidth: 12,
      itemHeight: 12,
      textStyle: { color: text },
      pageTextStyle: { color: muted },
      pageIconColor: text,
      pageIconInactiveColor: line,
    },
    visualMap: { textStyle: { color: muted } },
    tooltip: { confine: true, backgroundColor: surface, borderColor: line, textStyle: { color: text } },
  };
}
