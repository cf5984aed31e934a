import { usePreferredDark } from '@vueuse/core';
import type { GlobalThemeOverrides } from 'naive-ui';
import { computed, watchEffect } from 'vue';
import { DARK, FONT, LIGHT } from '../worker/figures/common/theme.ts';

// The main process sets `nativeTheme`, so this reflects the user's theme setting.
const dark = usePreferredDark();

export const theme = computed(() => (dark.value ? DARK : LIGHT));

/** Each is also a CSS variable: `--text`, `--muted`, `--line`, `--surface`, `--accent`, `--page` and so on. */
const colours = computed(() => {
  const { text, muted, line, surface, accent } = theme.value;
  const [page, raised, hover, tint, border, warning, danger, success] = dark.value
    ? ['#12171e', '#232b36', '#222a35', '#17343c', '#3b4552', '#f0b454', '#f58f8f', '#63cfa3']
    : ['#f5f7f9', '#ffffff', '#f1f4f7', '#e3f2f4', '#cfd5dd', '#9a5b00', '#c0342b', '#177a52'];
  return { text, muted, line, surface, accent, page, raised, hover, tint, border, warning, danger, success };
});

watchEffect(() => {
  for (const [name, colour] of Object.entries(colours.value)) {
    document.documentElement.style.setProperty(`--${name}`, colour);
  }
});

export const componentTheme = computed((): GlobalThemeOverrides => {
  const { text, muted, line, surface, accent, page, raised, hover, border, warning, danger, success } =
    colours.value;
  const [lighter, darker] = dark.value ? ['#72d3e0', '#37a9ba'] : ['#0e879d', '#095c6b'];
  return {
    common: {
      fontFamily: FONT,
      fontWeightStrong: '600',
      borderRadius: '7px',
      borderRadiusSmall: '5px',
      primaryColor: accent,
      primaryColorHover: lighter,
      primaryColorPressed: darker,
      primaryColorSuppl: accent,
      infoColor: accent,
      infoColorSuppl: accent,
      warningColor: warning,
      errorColor: danger,
      successColor: success,
      textColor1: text,
      textColor2: text,
      textColor3: muted,
      placeholderColor: muted,
      bodyColor: page,
      cardColor: surface,
      modalColor: surface,
      tableColor: surface,
      tableHeaderColor: surface,
      popoverColor: raised,
      hoverColor: hover,
      dividerColor: line,
      borderColor: border,
    },
    Card: { borderRadius: '10px', titleFontSizeSmall: '15px', titleFontSizeMedium: '16px' },
    DataTable: { thTextColor: muted, thFontWeight: '500', fontSizeSmall: '13px' },
    Form: { feedbackFontSizeMedium: '12.5px', feedbackTextColor: muted, labelFontWeight: '500' },
    Button: { fontWeight: '500' },
  };
});
