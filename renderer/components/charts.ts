/** Registers the ECharts modules that figures need in a window. */
import { DataZoomComponent, TooltipComponent } from 'echarts/components';
import { use } from 'echarts/core';
import { CanvasRenderer } from 'echarts/renderers';
import '../../worker/figures/common/echarts-modules.ts';
import './synchronous-heatmaps.ts';

use([CanvasRenderer, DataZoomComponent, TooltipComponent]);
