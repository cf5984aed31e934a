import { FONT, LIGHT } from '../../figures/common/theme.ts';

const { text, muted, line, accent } = LIGHT;

export const STYLE = `
@page { size: A4; margin: 16mm 15mm 18mm; }
body { max-width: 860px; margin: 40px auto; padding: 0 20px; background: white; color: ${text}; font: 14px/1.5 ${FONT}; }
header { padding-bottom: 8px; border-bottom: 3px solid ${accent}; }
header p { margin: 2px 0 0; color: ${muted}; }
h1 { margin: 0; font-size: 2em; line-height: 1.2; overflow-wrap: anywhere; }
h2 { margin: 1.7em 0 0.5em; color: ${accent}; font-size: 1.35em; }
h3 { margin: 1.3em 0 0.4em; font-size: 1.05em; }
h2, h3, p:has(+ table) { break-after: avoid; }
p { margin: 0.6em 0; overflow-wrap: break-word; }
.note { padding: 5px 12px; border-left: 3px solid #e69f00; background: #fdf6e7; break-inside: avoid; }
dl { display: flex; flex-wrap: wrap; gap: 10px 44px; margin: 12px 0; }
dt, figcaption { color: ${muted}; font-size: 0.9em; }
dd { margin: 0; font-size: 1.5em; font-weight: bold; }
figure { margin: 0; }
figcaption { break-before: avoid; break-inside: avoid; }
svg { display: block; width: 100%; height: auto; break-inside: avoid; text-rendering: geometricPrecision; }
table { width: 100%; margin: 6px 0 12px; border-collapse: collapse; font-size: 0.9em; }
tr { break-inside: avoid; }
th, td { padding: 3px 12px 3px 0; border-bottom: 1px solid ${line}; text-align: left; vertical-align: top; }
td { min-width: 5em; overflow-wrap: anywhere; }
th { border-color: ${muted}; vertical-align: bottom; }
.number { min-width: 0; text-align: right; }
.number + :not(.number) { padding-left: 16px; }
td.number { white-space: nowrap; }
pre { padding: 8px 12px; background: #f4f6f8; font-size: 0.82em; white-space: pre-wrap; overflow-wrap: anywhere; }
@media print { body { margin: 0; padding: 0; font-size: 11.5px; } svg { max-height: 228mm; } }
`;
