/**
 * ECharts 6.1 paints every heatmap over several frames, whatever its `progressive`, and throws if the chart
 * is removed between two of them. Importing this makes it paint heatmaps at once.
 */
import { registerPostUpdate } from 'echarts/core';

registerPostUpdate((model) =>
  model.eachSeriesByType('heatmap', (series) =>
    series.getData().eachItemGraphicEl((cell) => Object.assign(cell, { incremental: 0 })),
  ),
);
