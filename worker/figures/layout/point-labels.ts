/** Moves each point's label to the nearest free position, so that none is hidden or overprinted. */
import type { LabelLayoutOptionCallback } from 'echarts';

export interface Rectangle {
  x: number;
  y: number;
  width: number;
  height: number;
}

const DIRECTION_COUNT = 12;
const DISTANCE_STEP = 7;
const PADDING = 2;

const intersects = (a: Rectangle, b: Rectangle) =>
  a.x < b.x + b.width + PADDING &&
  b.x < a.x + a.width + PADDING &&
  a.y < b.y + b.height + PADDING &&
  b.y < a.y + a.height + PADDING;

const clamp = (value: number, min: number, max: number) => Math.max(min, Math.min(max, value));

/** Positions for `label` inside `bounds`, on rings of increasing radius around `marker`. */
function* generateCandidates(marker: Rectangle, label: Rectangle, bounds: Rectangle): Generator<Rectangle> {
  const { width, height } = label;
  for (let distance = 2 * PADDING; distance < bounds.width + bounds.height; distance += DISTANCE_STEP) {
    for (let direction = 0; direction < DIRECTION_COUNT; direction++) {
      const angle = (2 * Math.PI * direction) / DIRECTION_COUNT;
      const [dx, dy] = [Math.cos(angle), Math.sin(angle)];
      const x =
        marker.x +
        (marker.width - width) / 2 +
        dx * distance +
        (clamp(2 * dx, -1, 1) * (marker.width + width)) / 2;
      const y = marker.y + (marker.height - height) / 2 + dy * (distance + (marker.height + height) / 2);
      yield {
        x: clamp(x, bounds.x, bounds.x + bounds.width - width),
        y: clamp(y, bounds.y, bounds.y + bounds.height - height),
        width,
        height,
      };
    }
  }
}

/**
 * One `labelLayout` for all series of a chart. ECharts calls it for each label in turn, so the first pass
 * avoids only the markers of earlier labels; a second pass avoids them all.
 */
export function createPointLabelLayout(bounds: Rectangle): LabelLayoutOptionCallback {
  const markers = new Map<string, Rectangle>();
  const labels = new Map<string, Rectangle>();
  return ({ seriesIndex, dataIndex, rect, labelRect }) => {
    const key = `${seriesIndex}:${dataIndex}`;
    if (labels.has(key)) labels.clear();
    markers.set(key, rect);
    const obstacles = [...labels.values(), ...markers.values()];
    const size = { ...labelRect, height: labelRect.height + PADDING };
    const position =
      generateCandidates(rect, size, bounds).find(
        (candidate) => !obstacles.some((obstacle) => intersects(candidate, obstacle)),
      ) ?? labelRect;
    labels.set(key, position);
    return { x: position.x, y: position.y, align: 'left', verticalAlign: 'top' };
  };
}
